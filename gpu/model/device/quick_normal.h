// The standard normal quantile from tables. It has no branch, since one lane in a tail would hold up its
// whole warp. This compiles for the host too, where the tables are made and tests check it.
#pragma once

#include "core/distributions/normal.h"

namespace mcpi::gpu {

// The entry for some bits that are a multiple of Entry::kSpacing above Entry::kFirst. Counting in bytes
// spares a wide product.
template <class Entry>
MCPI_PORTABLE Entry look_up(const Entry* table, u32 bits) {
  constexpr u32 kPerByte = Entry::kSpacing / sizeof(Entry);
  const char* address =
      reinterpret_cast<const char*>(table) + (long{bits / kPerByte} - Entry::kFirst / kPerByte);
#ifdef __CUDA_ARCH__
  if constexpr (sizeof(Entry) == sizeof(double2)) {
    const double2 pair = __ldg(reinterpret_cast<const double2*>(address));
    return {pair.x, pair.y};
  } else {
    const float2 pair = __ldg(reinterpret_cast<const float2*>(address));
    return {pair.x, pair.y};
  }
#else
  return *reinterpret_cast<const Entry*>(address);
#endif
}

// For double precision there is a node at each probability p of both tails together, from 2^-32 to 1, that
// has only seven bits after its leading one.
struct alignas(16) NormalNode {
  static constexpr u32 kSpacing = 1 << 13;          // In the high word of p.
  static constexpr u32 kFirst = (1023 - 32) << 20;  // The high word of 2^-32.
  static constexpr u32 kCount = (32 << 20) / kSpacing + 1;

  double z;      // The size that a normal draw exceeds with probability p.
  double slope;  // -dz/dp
};

// That size for |p|, by Taylor's series about the nearest node. The higher derivatives follow from the first,
// as z'' = z z'^2. The relative error is under 2.2e-12, which it nears only for sizes of about 0.002.
MCPI_PORTABLE double normal_size(const NormalNode* nodes, double p) {
  const u32 nearest =
      (high_word(numeric::to_bits(p)) + NormalNode::kSpacing / 2) & (0x80000000 - NormalNode::kSpacing);
  const auto [z, slope] = look_up(nodes, nearest);
  const double step = (numeric::from_bits(u64{nearest} << 32) - numeric::fabs(p)) * slope;
  const double a = z * step;
  const double b = step * step;

  // An instruction can hold a double's high word, which is enough of 7/24 and 1/3 here.
  const double inner =
      numeric::fma(b, 0x1.2aaabp-2, numeric::fma(a, numeric::fma(a, 0.25, 0x1.55555p-2), 0.5));
  return numeric::fma(step, numeric::fma(b, 1.0 / 6, numeric::fma(a, inner, 1.0)), z);
}

MCPI_PORTABLE double quick_normal(const NormalNode* nodes, u32 word) {
  const double size = normal_size(nodes, signed_centre<double>(word));
  return numeric::from_bits(numeric::to_bits(size) | u64{~word & 0x80000000} << 32);
}

// For single precision. 2 * word + 1 wraps round to the distance from the nearest of the two ends and the
// middle, which are the places where a float must keep all of a word's bits. The quantile is a line in that
// distance, for each quarter of the words and each exponent and first eight bits of the distance.
struct alignas(8) NormalLine {
  static constexpr u32 kSpacing = 1 << 15;  // In the bits of the distance.
  static constexpr u32 kFirst = 0;
  static constexpr u32 kCount = (u64{1} << 32) / kSpacing;

  // Three quarters of the table's entries have no key.
  MCPI_PORTABLE static u32 key(u32 word, float distance) {
    return (word & 0xC0000000) | (numeric::to_bits(distance) & (0x40000000 - kSpacing));
  }

  float intercept;
  float slope;
};

// The relative error is under 7e-7, and its mean along each line is that of rounding alone.
MCPI_PORTABLE float quick_normal(const NormalLine* lines, u32 word) {
  const auto distance = static_cast<float>(static_cast<int>(2 * word + 1));
  const auto [intercept, slope] = look_up(lines, NormalLine::key(word, distance));
  return numeric::fma(distance, slope, intercept);
}

}  // namespace mcpi::gpu
