// Philox in SIMD. A step is kLanes consecutive samples, which are kLanes / 2 blocks.
#if defined(MCPI_CPU_WALKS_PHILOX_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef MCPI_CPU_WALKS_PHILOX_INL_H
#undef MCPI_CPU_WALKS_PHILOX_INL_H
#else
#define MCPI_CPU_WALKS_PHILOX_INL_H
#endif

#include <hwy/highway.h>

#include "core/sampler.h"
#include "core/samplers/philox.h"
#include "cpu/walks/walk-inl.h"

HWY_BEFORE_NAMESPACE();
namespace mcpi::cpu::HWY_NAMESPACE {

class PhiloxWalk {
 public:
  using Cursor = u64;  // The next sample.

  PhiloxWalk(const Sampling& sampling, u64 /*replicate*/, u64 /*first_tile*/) : seed_(sampling.seed) {}

  static Cursor start(u64 tile) { return tile * kTileSamples; }
  static u32 offset(u32 step, u32 lane) { return step * kLanes + lane; }

#if HWY_TARGET == HWY_SCALAR
  template <class Visit>
  HWY_INLINE void visit_group(Cursor& sample, u32 /*group*/, Visit visit) const {
    for (u32 step = 0; step < kGroupSteps; step += 2, sample += 2) {
      const philox::Block block =
          philox::block(seed_, 0, low_word(sample / 2) % philox::kLanes, sample / philox::kRowSamples);
      visit(splat(block.word[0]), splat(block.word[1]));
      visit(splat(block.word[2]), splat(block.word[3]));
    }
  }
#else
  // A group lies within one row, so the compiler hoists what depends on the row alone.
  template <class Visit>
  HWY_INLINE void visit_group(Cursor& sample, u32 /*group*/, Visit visit) const {
    static_assert(philox::kRowSamples % (kGroupSteps * kLanes) == 0);
    const u64 row = sample / philox::kRowSamples;
    Words lanes = hn::BitCast(WordTag(), hn::Iota(WideTag(), sample / 2 % philox::kLanes));
    for (u32 step = 0; step < kGroupSteps; step += kInterleaved) {
      Counters blocks[kInterleaved];
      HWY_UNROLL(4)
      for (Counters& block : blocks) {
        block = {splat(0), lanes, splat(high_word(row)), splat(low_word(row))};
        lanes = hn::Add(lanes, splat(kLanes / 2));
      }
      encrypt(blocks);
      HWY_UNROLL(4)
      for (const Counters& block : blocks) visit(pair(block.a, block.c), pair(block.b, block.d));
    }
    sample += u64{kGroupSteps} * kLanes;
  }

 private:
  using WideTag = hn::ScalableTag<u64>;

  // A round's multiply takes five cycles, which independent blocks fill.
  static constexpr u32 kInterleaved = 4;

  // Words lie in the even lanes, where the wide multiply takes them and leaves its low half. Odd lanes are
  // junk.
  struct Counters {
    Words a, b, c, d;
  };

  static HWY_INLINE Words multiply(Words words, u32 by) {
    return hn::BitCast(WordTag(), hn::MulEven(words, splat(by)));
  }
  static HWY_INLINE Words swap_halves(Words words) { return hn::Shuffle2301(words); }
  static HWY_INLINE Words pair(Words even, Words odd) { return hn::OddEven(swap_halves(odd), even); }

  HWY_INLINE void encrypt(Counters (&blocks)[kInterleaved]) const {
    HWY_UNROLL(10)
    for (u32 round = 0; round < philox::kRounds; ++round) {
      const Words key0 = splat(low_word(seed_) + round * philox::kKeyStep0);
      const Words key1 = splat(high_word(seed_) + round * philox::kKeyStep1);
      HWY_UNROLL(4)
      for (Counters& block : blocks) {
        const Words product0 = multiply(block.a, philox::kMultiplier0);
        const Words product1 = multiply(block.c, philox::kMultiplier1);
        block = {hn::Xor3(swap_halves(product1), block.b, key0), product1,
                 hn::Xor3(swap_halves(product0), block.d, key1), product0};
      }
    }
  }
#endif

  u64 seed_;
};

}  // namespace mcpi::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
