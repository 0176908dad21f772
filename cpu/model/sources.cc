// Compiles each sampler's CoordinateSource once for each instruction set, and picks one.
#include <algorithm>
#include <array>
#include <bit>
#include <utility>
#include <vector>

#include "core/samplers/lattice.h"
#include "core/samplers/sobol.h"
#include "cpu/model/coordinate_source.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/model/sources.cc"
#include <hwy/foreach_target.h>
// foreach_target.h must come first.
#include <hwy/highway.h>

#include "cpu/walks/curand-inl.h"
#include "cpu/walks/mrg31k3p-inl.h"
#include "cpu/walks/philox-inl.h"
#include "cpu/walks/sfc32-inl.h"

HWY_BEFORE_NAMESPACE();
namespace mcpi::cpu::HWY_NAMESPACE {
namespace {

static_assert(kMinBatch % kLanes == 0 && kMaxBatch % (kPhiloxSteps * kLanes) == 0);

// For samplers that can work out any coordinate of any sample.
class IndexedSource : public CoordinateSource {
 public:
  void start_batch(u64 first, int /*size*/) final {
    first_ = first;
    dimension_ = 0;
  }

  void fill_next(std::span<u32> words) final { fill(first_, dimension_++, words); }

 private:
  virtual void fill(u64 first, u32 dimension, std::span<u32> words) = 0;

  u64 first_ = 0;
  u32 dimension_ = 0;
};

// A block holds two coordinates, so every other call only copies.
class PhiloxSource final : public IndexedSource {
 public:
  explicit PhiloxSource(u64 seed) : seed_(seed) {}

 private:
  void fill(u64 first, u32 dimension, std::span<u32> words) override {
    if (dimension % 2 == 0) {
      std::size_t at = 0;
      visit_philox(seed_, dimension / 2, first, words.size() / kLanes, [&](Words x, Words y) HWY_ATTR {
        hn::Store(x, WordTag(), pair_[0] + at);
        hn::Store(y, WordTag(), pair_[1] + at);
        at += kLanes;
      });
    }
    std::copy_n(pair_[dimension % 2], words.size(), words.begin());
  }

  u64 seed_;
  alignas(64) u32 pair_[2][kMaxBatch];
};

// Likewise, with four coordinates in a block.
class CurandSource final : public IndexedSource {
 public:
  explicit CurandSource(u64 seed) : seed_(seed) {}

 private:
  void fill(u64 first, u32 dimension, std::span<u32> words) override {
    if (dimension % curand::kBlockWords == 0) {
      std::size_t at = 0;
      const auto store = [&](Words x, Words y, Words z, Words w) HWY_ATTR {
        for (u32 k = 0; const Words word : {x, y, z, w}) hn::Store(word, WordTag(), block_[k++] + at);
        at += kLanes;
      };
      visit_curand(seed_, dimension / curand::kBlockWords, first, words.size() / kLanes, store);
    }
    std::copy_n(block_[dimension % curand::kBlockWords], words.size(), words.begin());
  }

  u64 seed_;
  alignas(64) u32 block_[curand::kBlockWords][kMaxBatch];
};

// In Gray-code order, the second half of an aligned block differs from the first by one word throughout.
class SobolSource final : public IndexedSource {
 public:
  SobolSource(u64 seed, u32 dimensions, u64 replicate) : axes_(dimensions) {
    for (u32 j = 0; j < dimensions; ++j) axes_[j] = sobol::scrambled_axis(seed, replicate, j);
  }

 private:
  void fill(u64 first, u32 dimension, std::span<u32> words) override {
    const sobol::Axis& axis = axes_[dimension];
    words[0] = axis.at(low_word(first));
    for (std::size_t half = 1, bit = 0; half < words.size(); half *= 2, ++bit) {
      const u32 leap = axis.direction[bit] ^ (bit == 0 ? 0 : axis.direction[bit - 1]);
      for (std::size_t i = 0; i < half; ++i) words[half + i] = words[i] ^ leap;
    }
  }

  std::vector<sobol::Axis> axes_;
};

// An aligned block is the lattice's first points, shifted.
class LatticeSource final : public IndexedSource {
 public:
  LatticeSource(const Sampling& sampling, u32 dimensions, u64 replicate) : axes_(dimensions) {
    const std::span<const u32> steps = sampling.lattice_vector();
    for (u32 j = 0; j < dimensions; ++j)
      axes_[j] = lattice::shifted_axis(sampling.seed, replicate, j, steps[j]);
    for (u32 i = 0; i < kMaxBatch; ++i) reversed_[i] = lattice::reverse_bits(i);
  }

 private:
  void fill(u64 first, u32 dimension, std::span<u32> words) override {
    const lattice::Axis axis = axes_[dimension];
    const u32 shift = axis.at(low_word(first));
    for (std::size_t i = 0; i < words.size(); ++i) words[i] = lattice::tent(reversed_[i] * axis.step + shift);
  }

  std::vector<lattice::Axis> axes_;
  u32 reversed_[kMaxBatch];
};

// For samplers whose words come in sequence. Each sample of a batch has a generator of its own, and a Cursor
// steps a vector of them. A Cursor has the generator's words in the same order.
template <class Starts, class Cursor>
class SequentialSource final : public CoordinateSource {
 public:
  SequentialSource(u64 seed, u32 dimensions) : starts_(seed, dimensions) {}

  void start_batch(u64 first, int size) override {
    if (first != next_sample_) starts_.seek(first);
    next_sample_ = first + size;
    for (int i = 0; i < size; ++i) {
      const auto generator = std::bit_cast<std::array<u32, kWords>>(starts_.next());
      for (std::size_t k = 0; k < kWords; ++k) cursors_[i / kLanes][k][i % kLanes] = generator[k];
    }
  }

  void fill_next(std::span<u32> words) override {
    for (std::size_t i = 0; i < words.size(); i += kLanes) {
      Cursor cursor;
      hwy::CopyBytes<sizeof cursor>(cursors_[i / kLanes], &cursor);
      hn::Store(cursor.next(), WordTag(), &words[i]);
      hwy::CopyBytes<sizeof cursor>(&cursor, cursors_[i / kLanes]);
    }
  }

 private:
  static constexpr std::size_t kWords = sizeof(Cursor) / sizeof(Words);

  Starts starts_;
  u64 next_sample_ = ~u64{0};
  alignas(64) u32 cursors_[kMaxBatch / kLanes][kWords][kLanes];
};

// These give the generator at the start of one sample after another.
class Sfc32Starts {
 public:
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
  Mrg31k3pStarts(u64 seed, u32 dimensions)
      : stream_(mrg31k3p::stream(seed)),
        dimensions_(dimensions),
        one_sample_(mrg31k3p::jump_of(dimensions)) {}

  void seek(u64 sample) { generator_ = mrg31k3p::skip_samples(stream_, sample, dimensions_); }

  HWY_INLINE mrg31k3p::Generator next() { return std::exchange(generator_, one_sample_(generator_)); }

 private:
  mrg31k3p::Generator stream_;
  u32 dimensions_;
  mrg31k3p::Jump one_sample_;
  mrg31k3p::Generator generator_{};
};

std::unique_ptr<CoordinateSource> source_for(const Sampling& sampling, u32 dimensions, u64 replicate) {
  const u64 seed = sampling.seed;
  switch (sampling.sampler) {
    case Sampler::kPhilox: return std::make_unique<PhiloxSource>(seed);
    case Sampler::kCurand: return std::make_unique<CurandSource>(seed);
    case Sampler::kSfc32:
      return std::make_unique<SequentialSource<Sfc32Starts, Sfc32Walk::Cursor>>(seed, dimensions);
    case Sampler::kMrg31k3p:
      return std::make_unique<SequentialSource<Mrg31k3pStarts, Mrg31k3pWalk::Cursor>>(seed, dimensions);
    case Sampler::kSobol: return std::make_unique<SobolSource>(seed, dimensions, replicate);
    case Sampler::kLattice: return std::make_unique<LatticeSource>(sampling, dimensions, replicate);
  }
  __builtin_unreachable();
}

}  // namespace
}  // namespace mcpi::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace mcpi::cpu {

HWY_EXPORT(source_for);

std::unique_ptr<CoordinateSource> make_source(const Sampling& sampling, u32 dimensions, u64 replicate) {
  return HWY_DYNAMIC_DISPATCH(source_for)(sampling, dimensions, replicate);
}

}  // namespace mcpi::cpu
#endif
