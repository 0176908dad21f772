// The uniform distribution on the open interval (0, 1).
#pragma once

#include "core/numeric.h"

MCPI_BEGIN(mcpi)

MCPI_CONSTANT float kLargestFloatBelowOne = 1 - 0x1p-24f;

// The centre of the word's cell, but never rounded to 1. That of ~word is 1 - u, with the digits that a
// subtraction would lose.
MCPI_PORTABLE float uniform_float(u32 word) {
  const float u = multiply_add((float)word, 0x1p-32f, 0x1p-33f);
  return u < kLargestFloatBelowOne ? u : kLargestFloatBelowOne;
}

#if MCPI_DOUBLES

// It is exact.
MCPI_PORTABLE double uniform_double(u32 word) { return multiply_add((double)word, 0x1p-32, 0x1p-33); }

// The word whose cell holds u, given as itself or as u - 1, whichever is nearer to 0.
MCPI_PORTABLE u32 word_at_tail(double tail) {
  const u32 cells = whole_part(fabs(tail) * 0x1p32, ~0U);
  return tail < 0 ? ~cells : cells;
}

// The probabilities on the two sides of a point. They add up to 1, and the smaller keeps all its digits.
MCPI_STRUCT(Tails) {
  double below;
  double above;
};

MCPI_PORTABLE Tails make_tails(double below, double above) {
  const Tails tails = {below, above};
  return tails;
}

MCPI_PORTABLE Tails mirrored(Tails tails) { return make_tails(tails.above, tails.below); }
MCPI_PORTABLE Tails tails_of(u32 word) { return make_tails(uniform_double(word), uniform_double(~word)); }

#endif

MCPI_END
