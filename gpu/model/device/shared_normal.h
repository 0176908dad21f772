// The standard normal quantile in single precision, from a table that is small enough for shared memory.
//
// The cache takes ten cycles to give a warp 32 scattered entries. Sparing that is worth four more
// instructions than in quick_normal.h only where the words cost little. This compiles for the host too.
#pragma once

#include "core/distributions/normal.h"

namespace mcpi::gpu {

// The quantile over 2u - 1 is a cubic in the distance from the nearer end, for each exponent and first three
// bits of that distance.
struct alignas(16) NormalCubic {
  static constexpr u32 kSpacing = 1 << 20;  // In the bits of the distance.
  static constexpr u32 kCount = 32 * 8;
  static constexpr u32 kKeyBits = (kCount - 1) * kSpacing;

  // Eight lanes read at a time. With a copy for each, side by side, no two of them want the same bank.
  static constexpr u32 kCopies = 8;

  float terms[4];
};

// entry_of(key) gives cubic number key / kSpacing. The relative error is under 4e-7.
template <class EntryOf>
MCPI_PORTABLE float cubic_normal(u32 word, EntryOf entry_of) {
  const float distance = static_cast<float>(static_cast<int>(word)) + 0.5f;  // Negative from the upper end.
  const NormalCubic cubic = entry_of(numeric::float_bits(distance) & NormalCubic::kKeyBits);
  return centre_float(word ^ 0x80000000) * polynomial(cubic.terms, numeric::fabs(distance));
}

}  // namespace mcpi::gpu
