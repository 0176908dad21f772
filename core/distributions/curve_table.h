// Looks up the quantiles of a continuous distribution, as polynomials in pieces.
#pragma once

#include "core/distributions/normal.h"

MCPI_BEGIN(mcpi)

// A word's place is x = 2u in the lower half and 2u - 2 in the upper, so that both tails keep their digits.
// The sign and exponent of x pick one of 64 octaves, which is cut into as many equal pieces as it needs, a
// power of two. The leading bits of x then pick a piece. Its polynomial is in the distance from its inner
// end, the one that is further from 0.
//
// The table is one array, from make_curve_table, that starts at a multiple of 16 bytes. It has two words for
// each octave: the shift that leaves the bits of x's high word that are the same throughout a piece, and what
// to add to those for the piece's number. Then come each piece's coefficients, lowest first.
MCPI_CONSTANT u32 kCurveOctaves = 64;
MCPI_CONSTANT u32 kExponentShift = 20;  // In the high word of a double.
MCPI_SIZE(kCurveTerms, 6);

// The sign, and enough of the exponent.
MCPI_PORTABLE u32 curve_octave(u32 high) { return (high >> kExponentShift & 31) | (high >> 26 & 32); }

MCPI_PORTABLE MCPI_GLOBAL const u32* curve_piece(MCPI_GLOBAL const u32* curve, u32 number) {
  return curve + (2 * kCurveOctaves + number * (2 * kCurveTerms));
}

MCPI_PORTABLE double look_up_curve(MCPI_GLOBAL const u32* curve, u32 word) {
  const double x = centre_double(word);
  const u32 high = high_word(to_bits(x));
  MCPI_GLOBAL const u32* octave = curve + (u64)2 * curve_octave(high);
  const u32 shift = load_word(octave);
  const u32 leading = high >> shift;
  const double step = x - from_bits((u64)((leading + 1) << shift) << 32);

  MCPI_GLOBAL const u32* piece = curve_piece(curve, leading + load_word(octave + 1));
  const Pair a = load_pair(piece);
  const Pair b = load_pair(piece + 4);
  const Pair c = load_pair(piece + 8);
  const double terms[kCurveTerms] = {a.first, a.second, b.first, b.second, c.first, c.second};
  return polynomial(terms, step);
}

MCPI_END
