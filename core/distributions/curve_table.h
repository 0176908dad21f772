// Looks up the quantiles of a continuous distribution, as polynomials in pieces.
#pragma once

#include "core/distributions/normal.h"

namespace mcpi {

// A word's place is x = 2u in the lower half and 2u - 2 in the upper, so that both tails keep their digits.
// The sign and exponent of x pick one of 64 octaves, which is cut into as many equal pieces as it needs, a
// power of two. The leading bits of x then pick a piece. Its polynomial is in the distance from its inner
// end, the one that is further from 0.
//
// The table is one array: for each octave an Octave, and then for each piece its coefficients, lowest first.
class CurveTable {
 public:
  static constexpr u32 kOctaves = 64;
  static constexpr u32 kExponentShift = 20;  // In the high word of a double.
  static constexpr int kTerms = 6;
  static constexpr u32 kPieceWords = 2 * kTerms;

  struct Octave {
    u32 shift;   // Leaves the bits of x's high word that are the same throughout a piece.
    u32 offset;  // Adding it to those gives the piece's number.
  };

  // The words come from make_curve_table, and start at a multiple of 16 bytes.
  MCPI_PORTABLE explicit CurveTable(const u32* words) : words_(words) {}

  // The sign, and enough of the exponent.
  MCPI_PORTABLE static u32 octave_of(u32 high) { return (high >> kExponentShift & 31) | (high >> 26 & 32); }

  MCPI_PORTABLE const u32* octaves() const { return words_; }
  MCPI_PORTABLE const u32* piece(u32 number) const { return words_ + (2 * kOctaves + number * kPieceWords); }

  MCPI_PORTABLE double value(u32 word) const {
    const auto x = signed_centre<double>(word);
    const u32 high = high_word(numeric::to_bits(x));
    const u32* entry = words_ + u64{2} * octave_of(high);
    const Octave octave = {numeric::load(entry), numeric::load(entry + 1)};
    const u32 leading = high >> octave.shift;
    const double step = x - numeric::from_bits(u64{(leading + 1) << octave.shift} << 32);

    const u32* terms = piece(leading + octave.offset);
    const auto [c0, c1] = numeric::load_pair(terms);
    const auto [c2, c3] = numeric::load_pair(terms + 4);
    const auto [c4, c5] = numeric::load_pair(terms + 8);
    return Polynomial<double, kTerms>{{c0, c1, c2, c3, c4, c5}}(step);
  }

 private:
  const u32* words_;
};

}  // namespace mcpi
