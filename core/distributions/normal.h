// The standard normal distribution.
//
// The usual inverses spend most of their time on bits that a 32-bit input can't use. Here one rational
// function, of the form in Wichura's AS 241 (1988) but stretched to 3.1 standard deviations, serves 99.8% of
// the words with no logarithm or root, so that a warp or a vector seldom branches.
#pragma once

#include "core/distributions/fits.h"
#include "core/numeric.h"

MCPI_BEGIN(mcpi)

// The centre of the word's cell on (-1, 1), with the word read as signed.
MCPI_PORTABLE float centre_float(u32 word) { return multiply_add((float)(int)word, 0x1p-31f, 0x1p-32f); }

// Reaches 6.34 standard deviations. The relative error is under 1e-6.
MCPI_PORTABLE float normal_float(u32 word) {
  constexpr FloatNormalFit kFit = float_normal_fit();
  const float x = centre_float(word ^ 0x80000000);          // 2u - 1
  const float outside = fabs(centre_float(word));           // 1 - |x|, without cancellation
  const float q = multiply_add(outside, fabs(x), outside);  // 1 - x^2
  if (q >= kNormalTailBelow)
    return x * quick_divide(float_polynomial(kFit.centre_above, q), float_polynomial(kFit.centre_below, q));
  const float depth = -log(outside);
  const float size =
      quick_divide(float_polynomial(kFit.tail_above, depth), float_polynomial(kFit.tail_below, depth));
  return x < 0 ? -size : size;
}

#if MCPI_DOUBLES

MCPI_PORTABLE double centre_double(u32 word) { return multiply_add((double)(int)word, 0x1p-31, 0x1p-32); }

// The relative error is under 1e-11, while neighbouring words are at least 5.8e-10 apart, so it rises
// strictly.
MCPI_PORTABLE double normal_double(u32 word) {
  constexpr DoubleNormalFit kFit = double_normal_fit();
  const double x = centre_double(word ^ 0x80000000);
  const double q = multiply_add(-x, x, 1.0);
  if (q >= kNormalTailBelow)
    return x * quick_divide(polynomial(kFit.centre_above, q), polynomial(kFit.centre_below, q));
  const double depth = -log(fabs(centre_double(word)));
  const double size = quick_divide(polynomial(kFit.tail_above, depth), polynomial(kFit.tail_below, depth));
  return x < 0 ? -size : size;
}

#endif

MCPI_END
