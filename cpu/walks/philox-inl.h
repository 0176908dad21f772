// Philox in SIMD. A step is kLanes consecutive samples, which are kLanes / 2 blocks.
#if defined(MCPI_CPU_WALKS_PHILOX_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef MCPI_CPU_WALKS_PHILOX_INL_H
#undef MCPI_CPU_WALKS_PHILOX_INL_H
#else
#define MCPI_CPU_WALKS_PHILOX_INL_H
#endif

#include <hwy/highway.h>

#include <array>
#include <span>

#include "core/sampler.h"
#include "core/samplers/philox.h"
#include "cpu/walks/walk-inl.h"

HWY_BEFORE_NAMESPACE();
namespace mcpi::cpu::HWY_NAMESPACE {

// A counter or a block in each lane.
struct PhiloxWords {
  Words a, b, c, d;
};

#if HWY_TARGET == HWY_SCALAR
inline constexpr u32 kPhiloxSteps = 2;

template <class Visit>
HWY_INLINE void visit_philox(u64 seed, u32 column, u64 sample, u32 steps, Visit visit) {
  for (u32 step = 0; step < steps; step += kPhiloxSteps, sample += kPhiloxSteps) {
    const PhiloxBlock block = philox_pair(philox_keys(seed), sample, column);
    visit(splat(block.word[0]), splat(block.word[1]));
    visit(splat(block.word[2]), splat(block.word[3]));
  }
}

template <class CounterOf, class Visit>
HWY_INLINE void visit_blocks(u64 seed, std::span<const u32> numbers, CounterOf counter_of, Visit visit) {
  for (int at = 0; at < std::ssize(numbers); ++at) {
    const auto [a, b, c, d] = counter_of(splat(numbers[at]));
    const auto [word] =
        philox({hn::GetLane(a), hn::GetLane(b), hn::GetLane(c), hn::GetLane(d)}, philox_keys(seed));
    visit(at, PhiloxWords{splat(word[0]), splat(word[1]), splat(word[2]), splat(word[3])});
  }
}
#else
// A round's multiply takes five cycles, which independent blocks fill.
inline constexpr u32 kPhiloxSteps = 4;

HWY_INLINE Words multiply_even(Words words, u32 by) {
  return hn::BitCast(WordTag(), hn::MulEven(words, splat(by)));
}
HWY_INLINE Words swap_halves(Words words) { return hn::Shuffle2301(words); }
HWY_INLINE Words interleave(Words even, Words odd) { return hn::OddEven(swap_halves(odd), even); }

HWY_INLINE std::array<Words, 2> round_keys(u64 seed, u32 round) {
  return {splat(low_word(seed) + round * kPhiloxKeyStep0), splat(high_word(seed) + round * kPhiloxKeyStep1)};
}

// Words lie in the even lanes, where the wide multiply takes them and leaves its low half. Odd lanes are
// junk.
HWY_INLINE void encrypt(PhiloxWords (&blocks)[kPhiloxSteps], u64 seed) {
  HWY_UNROLL(10)
  for (u32 round = 0; round < kPhiloxRounds; ++round) {
    const auto [key0, key1] = round_keys(seed, round);
    HWY_UNROLL(4)
    for (PhiloxWords& block : blocks) {
      const Words product0 = multiply_even(block.a, kPhiloxMultiplier0);
      const Words product1 = multiply_even(block.c, kPhiloxMultiplier1);
      block = {hn::Xor3(swap_halves(product1), block.b, key0), product1,
               hn::Xor3(swap_halves(product0), block.d, key1), product0};
    }
  }
}

// Calls visit(x, y) with coordinates 2 * column and the next, for `steps` steps from an even `sample`,
// rounded up to a multiple of kPhiloxSteps. They lie within one row, so the compiler hoists what depends on
// it alone.
template <class Visit>
HWY_INLINE void visit_philox(u64 seed, u32 column, u64 sample, u32 steps, Visit visit) {
  const u64 row = sample / kPhiloxRowSamples;
  Words lanes = hn::BitCast(WordTag(), hn::Iota(hn::ScalableTag<u64>(), sample / 2 % kPhiloxLanes));
  for (u32 step = 0; step < steps; step += kPhiloxSteps) {
    PhiloxWords blocks[kPhiloxSteps];
    HWY_UNROLL(4)
    for (PhiloxWords& block : blocks) {
      block = {splat(column), lanes, splat(high_word(row)), splat(low_word(row))};
      lanes = hn::Add(lanes, splat(kLanes / 2));
    }
    encrypt(blocks, seed);
    HWY_UNROLL(4)
    for (const PhiloxWords& block : blocks) visit(interleave(block.a, block.c), interleave(block.b, block.d));
  }
}

HWY_INLINE Words multiply_high(Words words, u32 by) {
  return hn::OddEven(multiply_even(swap_halves(words), by), swap_halves(multiply_even(words, by)));
}

// Calls visit(at, block) with the blocks of counter_of(numbers), a vector at a time. It goes on past their
// end to an even count of vectors. Every lane holds a block, so that the rounds fit AVX2's 16 registers.
template <class CounterOf, class Visit>
HWY_INLINE void visit_blocks(u64 seed, std::span<const u32> numbers, CounterOf counter_of, Visit visit) {
  constexpr int kWidth = kLanes;
  for (int at = 0; at < std::ssize(numbers); at += 2 * kWidth) {
    PhiloxWords blocks[] = {counter_of(hn::Load(WordTag(), numbers.data() + at)),
                            counter_of(hn::Load(WordTag(), numbers.data() + at + kWidth))};
    HWY_UNROLL(10)
    for (u32 round = 0; round < kPhiloxRounds; ++round) {
      const auto [key0, key1] = round_keys(seed, round);
      HWY_UNROLL(2)
      for (PhiloxWords& block : blocks) {
        block = {hn::Xor3(multiply_high(block.c, kPhiloxMultiplier1), block.b, key0),
                 hn::Mul(block.c, splat(kPhiloxMultiplier1)),
                 hn::Xor3(multiply_high(block.a, kPhiloxMultiplier0), block.d, key1),
                 hn::Mul(block.a, splat(kPhiloxMultiplier0))};
      }
    }
    visit(at, blocks[0]);
    visit(at + kWidth, blocks[1]);
  }
}
#endif

class PhiloxWalk {
 public:
  using Cursor = u64;  // The next sample.

  PhiloxWalk(const Sampling& sampling, u64 /*replicate*/, u64 /*first_tile*/) : seed_(sampling.seed) {}

  static Cursor start(u64 tile) { return tile * kTileSamples; }
  static u32 offset(u32 step, u32 lane) { return step * kLanes + lane; }

  template <class Visit>
  HWY_INLINE void visit_group(Cursor& sample, u32 /*group*/, Visit visit) const {
    static_assert(kPhiloxRowSamples % (kGroupSteps * kLanes) == 0);
    visit_philox(seed_, 0, sample, kGroupSteps, visit);
    sample += u64{kGroupSteps} * kLanes;
  }

 private:
  u64 seed_;
};

}  // namespace mcpi::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
