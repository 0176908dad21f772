// The uniform distribution on the open interval (0, 1).
#pragma once

#include "core/numeric.h"

namespace mcpi {

inline constexpr float kLargestFloatBelowOne = 1 - 0x1p-24f;

// The centre of the word's cell: exact in double, and never rounded to 1 in float.
template <class T>
MCPI_PORTABLE T standard_uniform(u32 word) {
  const T u = numeric::multiply_add(static_cast<T>(word), T{0x1p-32}, T{0x1p-33});
  if constexpr (numeric::kIsDouble<T>) {
    return u;
  } else {
    return u < kLargestFloatBelowOne ? u : kLargestFloatBelowOne;
  }
}

// 1 - u, with the digits that a subtraction in float would lose.
template <class T>
MCPI_PORTABLE T uniform_complement(u32 word) {
  return standard_uniform<T>(~word);
}

// The word whose cell holds u, given as itself or as u - 1, whichever is nearer to 0.
MCPI_PORTABLE u32 word_at_tail(double tail) {
  const u32 cells = numeric::whole_part(numeric::fabs(tail) * 0x1p32, ~u32{0});
  return tail < 0 ? ~cells : cells;
}

// The probabilities on the two sides of a point. They add up to 1, and the smaller keeps all its digits.
struct Tails {
  double below;
  double above;

  MCPI_PORTABLE Tails mirrored() const { return {above, below}; }
};

MCPI_PORTABLE Tails tails_of(u32 word) {
  return {standard_uniform<double>(word), uniform_complement<double>(word)};
}

}  // namespace mcpi
