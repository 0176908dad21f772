// The hit test in single precision, which knows when it cannot be trusted.
#if defined(MCPI_CPU_HIT_FILTER_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef MCPI_CPU_HIT_FILTER_INL_H
#undef MCPI_CPU_HIT_FILTER_INL_H
#else
#define MCPI_CPU_HIT_FILTER_INL_H
#endif

#include <hwy/highway.h>

#include "cpu/walks/walk-inl.h"

HWY_BEFORE_NAMESPACE();
namespace mcpi::cpu::HWY_NAMESPACE {

// With x and y halved, the arc is at x^2 + y^2 = 2^62. In units of 2^38, the error of that sum is at
// most 1.42 from the conversions, 2 from the four roundings of a machine with no fused multiply-add, and 0.03
// from the halving and the cell's centre. That is under 4, and the margin is 8.
class HitFilter {
 public:
  HWY_INLINE HitFilter() : hits_(splat(0)), nearest_(hn::Set(RealTag(), kRadiusSquared)) {}

  HWY_INLINE void add(Words x, Words y) {
    const Reals across = halved(x);
    const Reals up = halved(y);
    const Reals excess = hn::MulAdd(across, across, hn::MulSub(up, up, hn::Set(RealTag(), kRadiusSquared)));
    hits_ = hn::Add(hits_, hn::ShiftRight<31>(hn::BitCast(WordTag(), excess)));
    nearest_ = hn::Min(nearest_, hn::Abs(excess));
  }

  HWY_INLINE bool sure() const {
    return hn::AllTrue(RealTag(), hn::Gt(nearest_, hn::Set(RealTag(), kMargin)));
  }
  HWY_INLINE u32 hits() const { return hn::GetLane(hn::SumOfLanes(WordTag(), hits_)); }

 private:
  using RealTag = hn::ScalableTag<float>;
  using Reals = hn::Vec<RealTag>;

  static constexpr float kRadiusSquared = 0x1p62f;
  static constexpr float kMargin = 0x1p41f;

  // Only AVX-512 converts unsigned words in one instruction.
  static HWY_INLINE Reals halved(Words words) {
    return hn::ConvertTo(RealTag(), hn::BitCast(hn::RebindToSigned<WordTag>(), hn::ShiftRight<1>(words)));
  }

  Words hits_;
  Reals nearest_;
};

}  // namespace mcpi::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
