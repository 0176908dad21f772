// The standard normal quantile from tables. It has no branch, since one lane in a tail would hold up its
// whole warp. This compiles for the host too, where the tables are made and tests check it.
#pragma once

#include "core/distributions/normal.h"

MCPI_BEGIN(mcpi::gpu)

// For single precision. 2 * word + 1 wraps round to the distance from the nearest of the two ends and the
// middle, which are the places where a float must keep all of a word's bits. The quantile is a line in that
// distance, for each quarter of the words and each exponent and first eight bits of the distance.
MCPI_STRUCT(NormalLine) {
  float intercept;
  float slope;
};

MCPI_CONSTANT u32 kLineSpacing = 1 << 15;  // In the bits of the distance.
MCPI_CONSTANT u32 kLineCount = 1 << 17;

// It is kLineSpacing times the line's number. Three quarters of the table's entries have no key.
MCPI_PORTABLE u32 line_key(u32 word, float distance) {
  return (word & 0xC0000000) | (float_bits(distance) & (0x40000000 - kLineSpacing));
}

// The relative error is under 7e-7, and its mean along each line is that of rounding alone.
MCPI_PORTABLE float normal_from_lines(MCPI_GLOBAL const NormalLine* lines, u32 word) {
  const float distance = (float)(int)(2 * word + 1);             // NOLINT(modernize-use-auto): it is C.
  const u32 keys_to_a_byte = kLineSpacing / sizeof(NormalLine);  // Counting in bytes spares a wide product.
  const FloatPair line =
      load_float_pair((MCPI_GLOBAL const char*)lines + line_key(word, distance) / keys_to_a_byte);
  return fma(distance, line.second, line.first);
}

#if MCPI_DOUBLES

// For double precision there is a node at each probability p of both tails together, from 2^-32 to 1, that
// has only seven bits after its leading one.
MCPI_STRUCT(NormalNode) {
  double z;      // The size that a normal draw exceeds with probability p.
  double slope;  // -dz/dp
};

MCPI_CONSTANT u32 kNodeSpacing = 1 << 13;          // In the high word of p.
MCPI_CONSTANT u32 kFirstNode = (1023 - 32) << 20;  // The high word of 2^-32.
MCPI_CONSTANT u32 kNodeCount = (32 << 7) + 1;

// That size for |p|, by Taylor's series about the nearest node. The higher derivatives follow from the first,
// as z'' = z z'^2. The relative error is under 2.2e-12, which it nears only for sizes of about 0.002.
MCPI_PORTABLE double normal_size(MCPI_GLOBAL const NormalNode* nodes, double p) {
  const u32 nearest = (high_word(to_bits(p)) + kNodeSpacing / 2) & (0x80000000 - kNodeSpacing);
  const u32 bits_to_a_byte = kNodeSpacing / sizeof(NormalNode);
  const Pair node = load_pair((MCPI_GLOBAL const char*)nodes +
                              ((long)(nearest / bits_to_a_byte) - kFirstNode / bits_to_a_byte));
  const double z = node.first;
  const double step = (from_bits((u64)nearest << 32) - fabs(p)) * node.second;
  const double a = z * step;
  const double b = step * step;

  // An instruction can hold a double's high word, which is enough of 7/24 and 1/3 here.
  const double inner = fma(b, 0x1.2aaabp-2, fma(a, fma(a, 0.25, 0x1.55555p-2), 0.5));
  return fma(step, fma(b, 1.0 / 6, fma(a, inner, 1.0)), z);
}

MCPI_PORTABLE double normal_from_nodes(MCPI_GLOBAL const NormalNode* nodes, u32 word) {
  const double size = normal_size(nodes, centre_double(word));
  return from_bits(to_bits(size) | (u64)(~word & 0x80000000) << 32);
}

#endif

MCPI_END
