// The hit test in single precision, which knows when it cannot be trusted.
#pragma once

#include "core/numeric.h"

MCPI_BEGIN(mcpi::gpu)

// On a GPU, float arithmetic is nearly free beside a generator's integer work, and the exact test is not.
//
// Each point gets a score that is 1 inside the arc, 0 outside, and a fraction within 7 * 2^40 of x^2 + y^2 =
// 2^64. In units of 2^40 the error there is at most 2.83 from the conversions, 0.5 from each fused
// multiply-add and 0.01 from the cell's centre. That is under 4.
//
// The constants make each fraction 2^-11 more than a multiple of 1/16, to within 2^-23. Up to 64 additions
// round by less than 2^-13 in all, so the sum is a whole number only if no score is a fraction.
MCPI_SIZE(kMostScores, 64);

// The conversions of a point's words may round to the nearest, or up.
MCPI_PORTABLE float hit_score(float x, float y) {
  const float lowered = fma(x, x, fma(y, y, -0x1p56f));
  const float score = fma(lowered, -0x1.000002p-44f, 0x1p20f - 0x1p12f + 0.625f);
#ifdef __CUDA_ARCH__
  return __saturatef(score);
#else
  return fmin(fmax(score, 0.0f), 1.0f);
#endif
}

// Whether a sum of scores is the count of hits.
MCPI_PORTABLE bool is_sure(float sum) { return (sum + 0x1p23f) - 0x1p23f == sum; }

MCPI_END
