// The sources of Sobol's and the lattice's points. Only sources.cc includes this, once for each target.

HWY_BEFORE_NAMESPACE();
namespace mcpi::cpu::HWY_NAMESPACE {

// An axis is made when it is first read, since a loop that is left early may read few of its thousands.
template <class Axis>
class QuasiRandomSource : public PaddingSource {
 public:
  QuasiRandomSource(const Sampling& sampling, u32 dimensions, u64 replicate)
      : PaddingSource(sampling.seed, replicate), places_(sampling.own_dimensions(dimensions), kNotMade) {}

  const u32* words(u32 dimension, const Lanes& lanes) final {
    if (dimension >= places_.size()) return PaddingSource::words(dimension, lanes);
    if (places_[dimension] == kNotMade) {
      places_[dimension] = static_cast<int>(axes_.size());
      axes_.push_back(make_axis(dimension));
    }
    read_axis(axes_[places_[dimension]], lanes, words_);
    return words_;
  }

 private:
  static constexpr int kNotMade = -1;

  virtual Axis make_axis(u32 dimension) const = 0;
  virtual void read_axis(const Axis& axis, Lanes lanes, u32* HWY_RESTRICT words) const = 0;

  std::vector<int> places_;  // By dimension, in axes_.
  std::vector<Axis> axes_;
  alignas(64) u32 words_[kMaxBatch];
};

class SobolSource final : public QuasiRandomSource<SobolAxis> {
 public:
  using QuasiRandomSource::QuasiRandomSource;

 private:
  SobolAxis make_axis(u32 dimension) const override { return scrambled_axis(seed(), replicate(), dimension); }

  // A word is linear in the bits of its index, so two short tables give any of a batch's.
  void read_axis(const SobolAxis& axis, Lanes lanes, u32* HWY_RESTRICT words) const override {
    const u32 start = sobol_at(axis, low_word(first()));
    if (lanes.in_order) {
      spread(axis, start, 0, words, lanes.count);
      return;
    }
    constexpr int kLowBits = 5;
    constexpr int kLow = 1 << kLowBits;
    u32 low[kLow];
    u32 high[kMaxBatch / kLow];
    spread(axis, start, 0, low, kLow);
    spread(axis, 0, kLowBits, high, kMaxBatch / kLow);
    for (int i = 0; i < lanes.count; ++i)
      words[i] = low[lanes.samples[i] % kLow] ^ high[lanes.samples[i] / kLow];
  }

  // Writes points that lie 2^bit apart, up to a power of two of them. In Gray-code order, the second half of
  // an aligned block differs from the first by one word throughout.
  static HWY_INLINE void spread(const SobolAxis& axis, u32 start, int bit, u32* words, int count) {
    words[0] = start;
    for (int half = 1; half < count; half *= 2, ++bit) {
      const u32 leap = axis.direction[bit] ^ (bit == 0 ? 0 : axis.direction[bit - 1]);
      for (int i = 0; i < half; ++i) words[half + i] = words[i] ^ leap;
    }
  }
};

// An aligned block is the lattice's first points, shifted.
class LatticeSource final : public QuasiRandomSource<LatticeAxis> {
 public:
  LatticeSource(const Sampling& sampling, u32 dimensions, u64 replicate)
      : QuasiRandomSource(sampling, dimensions, replicate), steps_(sampling.lattice_vector()) {
    for (u32 i = 0; i < kMaxBatch; ++i) reversed_[i] = reverse_bits(i);
  }

 private:
  LatticeAxis make_axis(u32 dimension) const override {
    return lattice_axis(seed(), replicate(), dimension, steps_[dimension]);
  }

  void read_axis(const LatticeAxis& axis, Lanes lanes, u32* HWY_RESTRICT words) const override {
    const u32 shift = lattice_at(axis, low_word(first()));
    for (int i = 0; i < lanes.count; ++i) {
      words[i] = tent(reversed_[lanes.in_order ? i : lanes.samples[i]] * axis.step + shift);
    }
  }

  std::span<const u32> steps_;
  u32 reversed_[kMaxBatch];
};

}  // namespace mcpi::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
