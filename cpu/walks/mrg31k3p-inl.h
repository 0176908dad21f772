// MRG31k3p in SIMD. Each lane jumps ahead to its own stretch of the stream.
#if defined(MCPI_CPU_WALKS_MRG31K3P_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef MCPI_CPU_WALKS_MRG31K3P_INL_H
#undef MCPI_CPU_WALKS_MRG31K3P_INL_H
#else
#define MCPI_CPU_WALKS_MRG31K3P_INL_H
#endif

#include <hwy/highway.h>

#include "core/sampler.h"
#include "core/samplers/mrg31k3p.h"
#include "cpu/walks/walk-inl.h"

HWY_BEFORE_NAMESPACE();
namespace mcpi::cpu::HWY_NAMESPACE {

class Mrg31k3pWalk : public SequentialWalk {
 public:
  // The same arithmetic as mrg_next, which explains it.
  struct Cursor {
    Words x0, x1, x2, y0, y1, y2;

    HWY_INLINE Words next() {
      const Words x = add(add(shift_m1<22>(x1), shift_m1<7>(x2), kMrgM1), x2, kMrgM1);
      const Words y = add(add(shift15_m2(y0), shift15_m2(y2), kMrgM2), y2, kMrgM2);
      *this = {x, x0, x1, y, y0, y1};
      return hn::ShiftLeft<1>(hn::Add(hn::Sub(x, y), hn::IfThenZeroElse(hn::Gt(x, y), splat(kMrgM1))));
    }

    static HWY_INLINE Words add(Words a, Words b, u32 modulus) {
      const Words sum = hn::Add(a, b);
      return hn::Min(sum, hn::Sub(sum, splat(modulus)));
    }

    template <int kBits>
    static HWY_INLINE Words shift_m1(Words value) {
      return hn::OrAnd(hn::ShiftRight<31 - kBits>(value), hn::ShiftLeft<kBits>(value), splat(kMrgM1));
    }

    static HWY_INLINE Words shift15_m2(Words value) {
      return add(hn::And(hn::ShiftLeft<15>(value), splat(kMrgM1)),
                 hn::Mul(hn::ShiftRight<16>(value), splat((1U << 31) - kMrgM2)), kMrgM2);
    }
  };

  Mrg31k3pWalk(const Sampling& sampling, u64 /*replicate*/, u64 first_tile)
      : next_lane_(mrg_skip_samples(mrg_stream(sampling.seed), first_tile * kTileSamples, 2)) {}

  HWY_INLINE Cursor start(u64 /*tile*/) {
    constexpr int kLaneDrawsLog2 = 10;
    static_assert(1 << kLaneDrawsLog2 == 2 * kTileSteps);
    LaneArray x[3];
    LaneArray y[3];
    for (u32 lane = 0; lane < kLanes; ++lane) {
      for (int age = 0; age < 3; ++age) {
        x[age][lane] = next_lane_.x[age];
        y[age][lane] = next_lane_.y[age];
      }
      next_lane_ = mrg_jump(next_lane_, mrg_jumps() + kLaneDrawsLog2);
    }
    return {x[0].words(), x[1].words(), x[2].words(), y[0].words(), y[1].words(), y[2].words()};
  }

 private:
  Mrg next_lane_;
};

}  // namespace mcpi::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
