// The hit test in single precision, which knows when it cannot be trusted.
#pragma once

#include <cmath>

#include "core/portable.h"

namespace mcpi::gpu {

// On a GPU, float arithmetic is nearly free beside a generator's integer work, and the exact test is not.
//
// Each point gets a score that is 1 inside the arc, 0 outside, and a fraction within 7 * 2^40 of x^2 + y^2 =
// 2^64. In units of 2^40 the error there is at most 2.83 from the conversions, 0.5 from each fused
// multiply-add and 0.01 from the cell's centre. That is under 4.
//
// The constants make each fraction 2^-11 more than a multiple of 1/16, to within 2^-23. Up to 64 additions
// round by less than 2^-13 in all, so the sum is a whole number only if no score is a fraction.
class HitFilter {
 public:
  static constexpr u32 kMaxPoints = 64;

  // A conversion that rounds up runs on the idle special-function unit, and the usual one on the integer
  // unit.
  MCPI_PORTABLE static float convert(u32 word, bool round_up) {
    return round_up ? rounded_up(word) : static_cast<float>(word);
  }

  MCPI_PORTABLE void add(float x, float y) {
    const float lowered = fmaf(x, x, fmaf(y, y, -0x1p56f));
    sum_ += saturate(fmaf(lowered, -0x1.000002p-44f, 0x1p20f - 0x1p12f + 0.625f));
  }

  MCPI_PORTABLE bool sure() const { return (sum_ + 0x1p23f) - 0x1p23f == sum_; }
  MCPI_PORTABLE u32 hits() const { return static_cast<u32>(sum_); }

 private:
  MCPI_PORTABLE static float rounded_up(u32 word) {
#ifdef __CUDA_ARCH__
    return __uint2float_ru(word);
#else
    const auto nearest = static_cast<float>(word);
    return static_cast<double>(nearest) < word ? nextafterf(nearest, INFINITY) : nearest;
#endif
  }

  MCPI_PORTABLE static float saturate(float value) {
#ifdef __CUDA_ARCH__
    return __saturatef(value);
#else
    return fminf(fmaxf(value, 0), 1);
#endif
  }

  float sum_ = 0;
};

}  // namespace mcpi::gpu
