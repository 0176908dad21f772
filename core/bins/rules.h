// Which bin a value falls in. For the host and the device.
//
// A rule's numbers may come from a saved state, so whatever they are, it gives one of its bins.
#pragma once

#include "core/numeric.h"

namespace mcpi {

// A histogram's: bins of one width, with one more for all below them and one for all above.
struct EvenRule {
  double low;
  double high;
  double scale;  // Bins to a unit.

  // A value that was meant to lie on an edge may have been rounded to either side of it. So each is raised by
  // this share of its size, which is a power of two, and the last bin reaches to `top`.
  double slack;
  double top;

  MCPI_PORTABLE u32 bin_of(double value, u32 bins) const {
    const double distance = numeric::multiply_add(numeric::fabs(value), slack, value) - low;
    const u32 inner = 1 + numeric::whole_part(distance * scale, bins - 3);
    if (value > top) return bins - 1;
    return distance >= 0 ? inner : 0;
  }
};

// A whole number that rises with the value, and is never 0.
MCPI_PORTABLE u64 ordered_bits(double value) {
  constexpr u64 kSign = u64{1} << 63;
  const u64 bits = numeric::to_bits(value + 0.0);  // No -0.
  return (bits & kSign) != 0 ? ~bits : bits | kSign;
}

MCPI_PORTABLE double from_ordered_bits(u64 bits) {
  constexpr u64 kSign = u64{1} << 63;
  return numeric::from_bits((bits & kSign) != 0 ? bits ^ kSign : ~bits);
}

// A quantile's. The middle bin holds the centre alone, which may be an atom. From there the bins widen as the
// logarithm of the logarithm of the distance, so a few hundred reach from a thousandth of the pilot's error
// to a billion times it.
//
// The outermost two take the samples that are far off, once so many have come that the quantile can't be
// among them. That spares most samples all but two comparisons.
struct QuantileRule {
  static constexpr u32 kOctaves = 5;

  double centre;
  double scale_below;  // Of distances.
  double scale_above;
  double logarithmic;  // If not 0, a distance is one between logarithms.
  double near_low;     // A value beyond these two is far off,
  double near_high;
  double early_points;  // unless it is among a replicate's first.

  // With 2^fineness to an octave.
  MCPI_PORTABLE static constexpr u32 bins_for(u32 fineness) { return 2 * (kOctaves << fineness) + 3; }

  MCPI_PORTABLE double distance_to(double value) const {
    if (logarithmic == 0) return numeric::fabs(value - centre);
    const u64 from = ordered_bits(centre);
    const u64 to = ordered_bits(value);
    return static_cast<double>(to > from ? to - from : from - to);
  }

  // Of a value that is not the centre, and is not taken for far off.
  MCPI_PORTABLE u32 near_bin_of(double value, u32 bins) const {
    const u32 side = (bins - 3) / 2;
    const bool below = value < centre;
    const double octaves = rough_log(rough_log(distance_to(value) * (below ? scale_below : scale_above)));
    const u32 in_octave = side / kOctaves;
    const u32 steps = numeric::whole_part(octaves * in_octave, side - 1);
    return below ? side - steps : side + 2 + steps;
  }

  MCPI_PORTABLE u32 bin_of(double value, u32 bins, bool early) const {
    if (!early && value < near_low) return 0;
    if (!early && value > near_high) return bins - 1;
    return value == centre ? bins / 2 : near_bin_of(value, bins);
  }

  MCPI_PORTABLE bool is_early(u64 point) const { return static_cast<double>(point) < early_points; }

 private:
  // log2(1 + x), straight between powers of two. It rounds alike on every device.
  MCPI_PORTABLE static double rough_log(double x) {
    return static_cast<double>(numeric::to_bits(1 + x) - numeric::to_bits(1.0)) * 0x1p-52;
  }
};

}  // namespace mcpi
