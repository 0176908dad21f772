// Sobol points in SIMD. A step is kLanes consecutive points.
#if defined(MCPI_CPU_WALKS_SOBOL_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef MCPI_CPU_WALKS_SOBOL_INL_H
#undef MCPI_CPU_WALKS_SOBOL_INL_H
#else
#define MCPI_CPU_WALKS_SOBOL_INL_H
#endif

#include <hwy/highway.h>

#include "core/sampler.h"
#include "core/samplers/sobol.h"
#include "cpu/walks/walk-inl.h"

HWY_BEFORE_NAMESPACE();
namespace mcpi::cpu::HWY_NAMESPACE {

// A point is linear in its index: that of a + b is those of a and b combined by xor, where a and b share no
// bit.
class SobolWalk {
 public:
  struct Cursor {
    Words x, y;  // The tile's first step.
  };

  SobolWalk(const Sampling& sampling, u64 replicate, u64 /*first_tile*/)
      : x_(sampling.seed, replicate, 0), y_(sampling.seed, replicate, 1) {}

  HWY_INLINE Cursor start(u64 tile) const { return {x_.start(tile), y_.start(tile)}; }

  static u32 offset(u32 step, u32 lane) { return step * kLanes + lane; }

  template <class Visit>
  HWY_INLINE void visit_group(const Cursor& tile, u32 group, Visit visit) const {
    for (u32 step = group * kGroupSteps; step < (group + 1) * kGroupSteps; ++step) {
      visit(hn::Xor(tile.x, splat(x_.by_step[step])), hn::Xor(tile.y, splat(y_.by_step[step])));
    }
  }

 private:
  struct Tables {
    Tables(u64 seed, u64 replicate, u32 dimension) : axis(scrambled_axis(seed, replicate, dimension)) {
      for (u32 lane = 0; lane < kLanes; ++lane) by_lane[lane] = sobol_at(axis, lane) ^ axis.origin;
      by_step[0] = 0;
      for (u32 half = 1; half < kTileSteps; half *= 2) {
        const u32 leap = sobol_at(axis, half * kLanes) ^ axis.origin;
        for (u32 step = 0; step < half; ++step) by_step[half + step] = by_step[step] ^ leap;
      }
    }

    HWY_INLINE Words start(u64 tile) const {
      return hn::Xor(splat(sobol_at(axis, low_word(tile * kTileSamples))), by_lane.words());
    }

    SobolAxis axis;
    LaneArray by_lane;
    u32 by_step[kTileSteps];
  };

  Tables x_, y_;
};

}  // namespace mcpi::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
