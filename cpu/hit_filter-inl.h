// The hit test in single precision, which knows when it cannot be trusted.
#if defined(MCPI_CPU_HIT_FILTER_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef MCPI_CPU_HIT_FILTER_INL_H
#undef MCPI_CPU_HIT_FILTER_INL_H
#else
#define MCPI_CPU_HIT_FILTER_INL_H
#endif

#include <hwy/highway.h>

#include <bit>

#include "cpu/walks/walk-inl.h"

HWY_BEFORE_NAMESPACE();
namespace mcpi::cpu::HWY_NAMESPACE {

// The arc is at x^2 + y^2 = 2^64. In units of 2^40, the error of that sum is at most 1.42 from the
// conversions, 2 from the four roundings of a machine with no fused multiply-add, and 0.03 from the halving
// and the cell's centre. That is under 4, and the margin is 8.
//
// The excess is measured from the margin's inner edge, so a point is in doubt if that is from 0 to twice the
// margin. Read as unsigned words, those are the least of all floats, so one minimum finds them.
class HitFilter {
 public:
  HWY_INLINE HitFilter() : hits_(splat(0)), nearest_(splat(~u32{0})) {}

  HWY_INLINE void add(Words x, Words y) {
    const Reals across = to_reals(x);
    const Reals up = to_reals(y);
    const Reals inner_edge = hn::Set(RealTag(), kRadiusSquared - kMargin);
    const Words excess = hn::BitCast(WordTag(), hn::MulAdd(across, across, hn::MulSub(up, up, inner_edge)));
    hits_ = hn::Add(hits_, hn::ShiftRight<31>(excess));
    nearest_ = hn::Min(nearest_, excess);
  }

  HWY_INLINE bool sure() const {
    return hn::AllTrue(WordTag(), hn::Gt(nearest_, splat(std::bit_cast<u32>(2 * kMargin))));
  }
  HWY_INLINE u32 hits() const { return hn::GetLane(hn::SumOfLanes(WordTag(), hits_)); }

 private:
  using RealTag = hn::ScalableTag<float>;
  using Reals = hn::Vec<RealTag>;

  // Only AVX-512 converts unsigned words in one instruction. The rest halve them, which quarters the squares.
  static constexpr bool kHalves = HWY_TARGET != HWY_AVX3;
  static constexpr float kRadiusSquared = kHalves ? 0x1p62f : 0x1p64f;
  static constexpr float kMargin = kRadiusSquared * 0x1p-21f;

  static HWY_INLINE Reals to_reals(Words words) {
    if (!kHalves) return hn::ConvertTo(RealTag(), words);
    return hn::ConvertTo(RealTag(), hn::BitCast(hn::RebindToSigned<WordTag>(), hn::ShiftRight<1>(words)));
  }

  Words hits_;
  Words nearest_;
};

}  // namespace mcpi::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
