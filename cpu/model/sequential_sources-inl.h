// The sources whose words come in sequence. Only sources.cc includes this, once for each target.

HWY_BEFORE_NAMESPACE();
namespace mcpi::cpu::HWY_NAMESPACE {

// Each sample of a batch has a generator of its own, and a Cursor steps a group of them, whose words it has
// in the same order. A group moves on only when one of its samples needs a word.
template <class Starts, class Cursor>
class SequentialSource final : public CoordinateSource {
 public:
  SequentialSource(u64 seed, u32 dimensions) : starts_(seed, dimensions) {}

  void start_batch(u64 first, int size) override {
    if (first != next_sample_) starts_.seek(first);
    next_sample_ = first + size;
    for (int i = 0; i < size; ++i) put(starts_.next(), i / kLanes, i % kLanes);
    std::fill_n(taken_, size / kLanes, 0);
  }

  const u32* words(u32 dimension, const Lanes& lanes) override {
    if (lanes.in_order) {
      for (u32 group = 0; group < lanes.count / kLanes; ++group) reach(dimension, group);
      return latest_;
    }
    for (int i = 0; i < lanes.count; ++i) reach(dimension, lanes.samples[i] / kLanes);
    for (int i = 0; i < lanes.count; ++i) chosen_[i] = latest_[lanes.samples[i]];
    return chosen_;
  }

 private:
  using Generator = typename Starts::Generator;
  static constexpr std::size_t kWords = sizeof(Cursor) / sizeof(Words);
  static constexpr u32 kGroups = kMaxBatch / kLanes;
  static constexpr u32 kStepsOfAJump = 16 * kLanes;  // Jumps are not in SIMD.

  HWY_INLINE void put(const Generator& generator, u32 group, u32 lane) {
    const auto state = std::bit_cast<std::array<u32, kWords>>(generator);
    for (std::size_t k = 0; k < kWords; ++k) cursors_[group][k][lane] = state[k];
  }

  HWY_INLINE void reach(u32 dimension, u32 group) {
    if (taken_[group] > dimension) return;
    u32 unused = dimension - std::exchange(taken_[group], dimension + 1);
    if constexpr (requires { &Starts::jump; }) {
      if (unused >= kStepsOfAJump) jump(group, std::exchange(unused, 0));
    }
    Cursor cursor;
    hwy::CopyBytes<sizeof cursor>(cursors_[group], &cursor);
    for (; unused > 0; --unused) cursor.next();
    hn::Store(cursor.next(), WordTag(), latest_ + std::size_t{group} * kLanes);
    hwy::CopyBytes<sizeof cursor>(&cursor, cursors_[group]);
  }

  void jump(u32 group, u32 steps) {
    for (u32 lane = 0; lane < kLanes; ++lane) {
      std::array<u32, kWords> state;
      for (std::size_t k = 0; k < kWords; ++k) state[k] = cursors_[group][k][lane];
      put(Starts::jump(std::bit_cast<Generator>(state), steps), group, lane);
    }
  }

  Starts starts_;
  u64 next_sample_ = ~u64{0};
  u32 taken_[kGroups];  // How many words each group has given or passed.
  alignas(64) u32 cursors_[kGroups][kWords][kLanes];
  alignas(64) u32 latest_[kMaxBatch];  // By sample.
  alignas(64) u32 chosen_[kMaxBatch];  // By lane.
};

// These give the generator at the start of one sample after another. One that can skip ahead has a `jump`.
class Sfc32Starts {
 public:
  using Generator = sfc32::Generator;

  Sfc32Starts(u64 seed, u32 dimensions)
      : seed_(seed), dimensions_(dimensions), run_samples_(sfc32::run_samples(std::max(dimensions, 1U))) {}

  void seek(u64 sample) {
    next_run_ = sample / run_samples_;
    left_in_run_ = 0;
    for (u64 skipped = 0; skipped < sample % run_samples_; ++skipped) next();
  }

  HWY_INLINE sfc32::Generator next() {
    if (left_in_run_ == 0) {
      generator_ = sfc32::for_run(seed_, next_run_++);
      left_in_run_ = run_samples_;
    } else {
      for (u32 j = 0; j < dimensions_; ++j) generator_.next();
    }
    --left_in_run_;
    return generator_;
  }

 private:
  u64 seed_;
  u32 dimensions_;
  u32 run_samples_;
  u64 next_run_ = 0;
  u32 left_in_run_ = 0;
  sfc32::Generator generator_{};
};

class Mrg31k3pStarts {
 public:
  using Generator = mrg31k3p::Generator;

  Mrg31k3pStarts(u64 seed, u32 dimensions)
      : stream_(mrg31k3p::stream(seed)),
        dimensions_(dimensions),
        one_sample_(mrg31k3p::jump_of(dimensions)) {}

  void seek(u64 sample) { generator_ = mrg31k3p::skip_samples(stream_, sample, dimensions_); }

  HWY_INLINE mrg31k3p::Generator next() { return std::exchange(generator_, one_sample_(generator_)); }

  static Generator jump(const Generator& from, u32 steps) {
    return mrg31k3p::skip(from, steps, mrg31k3p::jumps());
  }

 private:
  mrg31k3p::Generator stream_;
  u32 dimensions_;
  mrg31k3p::Jump one_sample_;
  mrg31k3p::Generator generator_{};
};

}  // namespace mcpi::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
