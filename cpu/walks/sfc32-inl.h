// sfc32 in SIMD. Each lane takes one run.
#if defined(MCPI_CPU_WALKS_SFC32_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef MCPI_CPU_WALKS_SFC32_INL_H
#undef MCPI_CPU_WALKS_SFC32_INL_H
#else
#define MCPI_CPU_WALKS_SFC32_INL_H
#endif

#include <hwy/highway.h>

#include "core/sampler.h"
#include "core/samplers/sfc32.h"
#include "cpu/walks/walk-inl.h"

HWY_BEFORE_NAMESPACE();
namespace mcpi::cpu::HWY_NAMESPACE {

class Sfc32Walk : public SequentialWalk {
 public:
  static_assert(sfc32_run_samples(2) == kTileSteps);

  struct Cursor {
    Words a, b, c, counter;

    HWY_INLINE Words next() {
      const Words word = hn::Add(hn::Add(a, counter), b);
      counter = hn::Add(counter, splat(1));
      a = hn::Xor(b, hn::ShiftRight<9>(b));
      b = hn::Add(c, hn::ShiftLeft<3>(c));
      c = hn::Add(hn::RotateRight<11>(c), word);
      return word;
    }
  };

  Sfc32Walk(const Sampling& sampling, u64 /*replicate*/, u64 /*first_tile*/) : seed_(sampling.seed) {}

  HWY_INLINE Cursor start(u64 tile) const {
    LaneArray a;
    LaneArray b;
    LaneArray c;
    for (u32 lane = 0; lane < kLanes; ++lane) {
      const Sfc32 generator = sfc32_for_run(seed_, tile * kLanes + lane);
      a[lane] = generator.a;
      b[lane] = generator.b;
      c[lane] = generator.c;
    }
    return {a.words(), b.words(), c.words(), splat(0)};
  }

 private:
  u64 seed_;
};

}  // namespace mcpi::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
