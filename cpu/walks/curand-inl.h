// cuRAND's layout of Philox, in SIMD. A step is kLanes consecutive samples, with a block each.
#if defined(MCPI_CPU_WALKS_CURAND_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef MCPI_CPU_WALKS_CURAND_INL_H
#undef MCPI_CPU_WALKS_CURAND_INL_H
#else
#define MCPI_CPU_WALKS_CURAND_INL_H
#endif

#include <hwy/highway.h>

#include "core/samplers/curand.h"
#include "cpu/walks/philox-inl.h"

HWY_BEFORE_NAMESPACE();
namespace mcpi::cpu::HWY_NAMESPACE {

// Calls visit with the four words of the column, for `steps` steps from `sample`, rounded up to an even
// number. The samples' high words must be equal.
template <class Visit>
HWY_INLINE void visit_curand(u64 seed, u32 column, u64 sample, u32 steps, Visit visit) {
#if HWY_TARGET == HWY_SCALAR
  const PhiloxKeys keys = philox_keys(seed);
  for (u32 step = 0; step < steps; ++step) {
    const auto [word] = curand_block(keys, sample + step, column);
    visit(splat(word[0]), splat(word[1]), splat(word[2]), splat(word[3]));
  }
#else
  // Counters fill only the even lanes, so a step takes two: one for the even samples and one for the odd.
  for (u32 step = 0; step < steps; step += kPhiloxSteps / 2) {
    PhiloxWords blocks[kPhiloxSteps];
    for (u32 i = 0; i < kPhiloxSteps; ++i) {
      const Words samples = hn::Iota(WordTag(), low_word(sample) + (step + i / 2) * kLanes + i % 2);
      blocks[i] = {splat(column), splat(0), samples, splat(high_word(sample))};
    }
    encrypt(blocks, seed);
    for (u32 i = 0; i < kPhiloxSteps; i += 2) {
      const PhiloxWords& even = blocks[i];
      const PhiloxWords& odd = blocks[i + 1];
      visit(interleave(even.a, odd.a), interleave(even.b, odd.b), interleave(even.c, odd.c),
            interleave(even.d, odd.d));
    }
  }
#endif
}

class CurandWalk {
 public:
  using Cursor = u64;  // The next sample.

  CurandWalk(const Sampling& sampling, u64 /*replicate*/, u64 /*first_tile*/) : seed_(sampling.seed) {}

  static Cursor start(u64 tile) { return tile * kTileSamples; }
  static u32 offset(u32 step, u32 lane) { return step * kLanes + lane; }

  template <class Visit>
  HWY_INLINE void visit_group(Cursor& sample, u32 /*group*/, Visit visit) const {
    visit_curand(seed_, 0, sample, kGroupSteps,
                 [&](Words x, Words y, Words, Words) HWY_ATTR { visit(x, y); });
    sample += u64{kGroupSteps} * kLanes;
  }

 private:
  u64 seed_;
};

}  // namespace mcpi::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
