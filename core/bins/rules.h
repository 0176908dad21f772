// Which bin a value falls in. For the host and the device.
//
// A rule's numbers may come from a saved state, so whatever they are, it gives one of its bins.
#pragma once

#include "core/numeric.h"

MCPI_BEGIN(mcpi)

// A histogram's: bins of one width, with one more for all below them and one for all above.
MCPI_STRUCT(EvenRule) {
  double low;
  double high;
  double scale;  // Bins to a unit.

  // A value that was meant to lie on an edge may have been rounded to either side of it. So each is raised by
  // this share of its size, which is a power of two, and the last bin reaches to `top`.
  double slack;
  double top;
};

MCPI_PORTABLE u32 even_bin(MCPI_IN(EvenRule) rule, double value, u32 bins) {
  const double distance = multiply_add(fabs(value), rule.slack, value) - rule.low;
  const u32 inner = 1 + whole_part(distance * rule.scale, bins - 3);
  if (value > rule.top) return bins - 1;
  return distance >= 0 ? inner : 0;
}

// A whole number that rises with the value, and is never 0.
MCPI_PORTABLE u64 ordered_bits(double value) {
  constexpr u64 kSign = (u64)1 << 63;
  const u64 bits = to_bits(value + 0.0);  // No -0.
  return (bits & kSign) != 0 ? ~bits : bits | kSign;
}

MCPI_PORTABLE double from_ordered_bits(u64 bits) {
  constexpr u64 kSign = (u64)1 << 63;
  return from_bits((bits & kSign) != 0 ? bits ^ kSign : ~bits);
}

// A quantile's. The middle bin holds the centre alone, which may be an atom. From there the bins widen as the
// logarithm of the logarithm of the distance, so a few hundred reach from a thousandth of the pilot's error
// to a billion times it.
//
// The outermost two take the samples that are far off, once so many have come that the quantile can't be
// among them. That spares most samples all but two comparisons.
MCPI_STRUCT(QuantileRule) {
  double centre;
  double scale_below;  // Of distances.
  double scale_above;
  double logarithmic;  // If not 0, a distance is one between logarithms.
  double near_low;     // A value beyond these two is far off,
  double near_high;
  double early_points;  // unless it is among a replicate's first.
};

MCPI_CONSTANT u32 kQuantileOctaves = 5;

// With 2^fineness to an octave.
MCPI_PORTABLE constexpr u32 quantile_bins(u32 fineness) { return 2 * (kQuantileOctaves << fineness) + 3; }

MCPI_PORTABLE double distance_from_centre(MCPI_IN(QuantileRule) rule, double value) {
  if (rule.logarithmic == 0) return fabs(value - rule.centre);
  const u64 from = ordered_bits(rule.centre);
  const u64 to = ordered_bits(value);
  return (double)(to > from ? to - from : from - to);
}

// log2(1 + x), straight between powers of two. It rounds alike on every device.
MCPI_PORTABLE double rough_log(double x) { return (double)(to_bits(1 + x) - to_bits(1.0)) * 0x1p-52; }

MCPI_PORTABLE bool is_early(MCPI_IN(QuantileRule) rule, u64 point) {
  return (double)point < rule.early_points;
}

MCPI_PORTABLE u32 quantile_bin(MCPI_IN(QuantileRule) rule, double value, u32 bins, bool early) {
  if (!early && value < rule.near_low) return 0;
  if (!early && value > rule.near_high) return bins - 1;
  if (value == rule.centre) return bins / 2;
  const u32 side = (bins - 3) / 2;
  const bool below = value < rule.centre;
  const double scale = below ? rule.scale_below : rule.scale_above;
  const double octaves = rough_log(rough_log(distance_from_centre(rule, value) * scale));
  const u32 in_octave = side / kQuantileOctaves;
  const u32 steps = whole_part(octaves * in_octave, side - 1);
  return below ? side - steps : side + 2 + steps;
}

// Whether a quantile's bin keeps its least and greatest value.
MCPI_PORTABLE bool has_ends(u32 bin, u32 bins) { return bin != 0 && bin != bins / 2 && bin != bins - 1; }

MCPI_END
