// The standard normal distribution.
//
// The usual inverses spend most of their time on bits that a 32-bit input can't use. Here one rational
// function, of the form in Wichura's AS 241 (1988) but stretched to 3.1 standard deviations, serves 99.8% of
// the words with no logarithm or root, so that a warp or a vector seldom branches.
#pragma once

#include "core/distributions/fits.h"
#include "core/numeric.h"

namespace mcpi {

// The centre of the word's cell on (-1, 1), with the word read as signed.
template <class T>
MCPI_PORTABLE T signed_centre(u32 word) {
  return numeric::multiply_add(static_cast<T>(static_cast<int>(word)), T{0x1p-31}, T{0x1p-32});
}

// Reaches 6.34 standard deviations. In double the relative error is under 1e-11, while neighbouring words
// are at least 5.8e-10 apart, so it rises strictly. In float it is under 1e-6.
template <class T>
MCPI_PORTABLE T standard_normal(u32 word) {
  const T x = signed_centre<T>(word ^ 0x80000000);                        // 2u - 1
  const T outside = numeric::fabs(signed_centre<T>(word));                // 1 - |x|, without cancellation
  const T q = numeric::kIsDouble<T> ? numeric::multiply_add(-x, x, T{1})  // 1 - x^2
                                    : numeric::multiply_add(outside, numeric::fabs(x), outside);
  if (q >= T{fits::kNormalTailBelow}) return x * fits::normal_centre(T{})(q);
  const T size = fits::normal_tail(T{})(-numeric::log(outside));
  return x < 0 ? -size : size;
}

}  // namespace mcpi
