// The hit test in single precision, which knows when it cannot be trusted.
#pragma once

#include <cmath>

#include "core/portable.h"

namespace mcpi::gpu {

// On a GPU, float arithmetic is nearly free beside a generator's integer work, and the exact test is not.
//
// Each point gets a score that is 1 inside the arc, 0 outside, and a fraction within 2^43 of x^2 + y^2 =
// 2^64. In units of 2^40 the error there is at most 2.24 from the conversions (of which one may round up),
// 0.5 from y * y, 1 from the fused multiply-add and 0.01 from the cell's centre. That is under 4, and the
// margin is 8. Scores are multiples of 1/16, so both sums are exact for any group of under 2^16 points, and
// they agree only if no score is a fraction.
class HitFilter {
 public:
  // A conversion that rounds up runs on the idle special-function unit, and the usual one on the integer
  // unit.
  MCPI_PORTABLE void add(u32 x, u32 y, bool round_up) {
    const float across = round_up ? rounded_up(x) : static_cast<float>(x);
    const auto up = static_cast<float>(y);
    const float score = saturate(fmaf(fmaf(across, across, up * up), -0x1p-44f, 0x1p20f + 0.5f));
    sum_ += score;
    squares_ = fmaf(score, score, squares_);
  }

  MCPI_PORTABLE bool sure() const { return sum_ == squares_; }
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
  float squares_ = 0;
};

}  // namespace mcpi::gpu
