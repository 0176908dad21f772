// What is kept of a result's values, and how two such summaries merge. For the host and the device.
//
// Squares of values near 1e-200 or 1e200 don't fit a double, and those of 1e9 + x cancel. So squares are
// taken about the mean, and in a unit near the largest value. Units are powers of two, which round nothing.
#pragma once

#include "core/numeric.h"

namespace mcpi {

// The power of two at or below the value's size, within the range where its inverse is normal too.
MCPI_PORTABLE double unit_of(double value) {
  const u64 exponent = (numeric::to_bits(value) >> 52) & 0x7FF;
  const u64 raised = exponent < 1 ? 1 : exponent;
  return numeric::from_bits((raised > 2045 ? 2045 : raised) << 52);
}

MCPI_PORTABLE double inverse_of_unit(double unit) {
  return numeric::from_bits((u64{2046} << 52) - numeric::to_bits(unit));
}

inline constexpr u64 kAllFinite = ~u64{0};

// The default is the summary of no samples.
struct Moments {
  u64 count = 0;
  u64 nonzero = 0;
  u64 first_not_finite = kAllFinite;  // A sample's index. If there is one, the mean is NaN.
  double min = 0;
  double max = 0;
  double mean = 0;
  double squares = 0;  // The sum of ((value - mean) / unit())^2.

  MCPI_PORTABLE double unit() const { return unit_of(numeric::larger(-min, max)); }

  // Both are 0 for fewer than two samples. There is no variance(), since it may not fit a double.
  MCPI_PORTABLE double standard_deviation() const { return root_of_squares_over(1); }
  MCPI_PORTABLE double standard_error() const { return root_of_squares_over(static_cast<double>(count)); }

  bool operator==(const Moments&) const = default;

 private:
  MCPI_PORTABLE double root_of_squares_over(double divisor) const {
    return count < 2 ? 0 : numeric::sqrt(squares / static_cast<double>(count - 1) / divisor) * unit();
  }
};

MCPI_PORTABLE Moments not_finite_moments(u64 count, u64 first_not_finite) {
  return {count, 0, first_not_finite, 0, 0, numeric::not_a_number(), numeric::not_a_number()};
}

// The means of two sets of samples, in the unit of their union.
struct PooledMean {
  MCPI_PORTABLE PooledMean(double a, double b, double share_of_b, double unit)
      : scale(inverse_of_unit(unit)),
        gap(b * scale - a * scale),
        mean((a * scale + gap * share_of_b) * unit) {}

  double scale;
  double gap;
  double mean;  // Not scaled.
};

// Chan, Golub and LeVeque's pairwise update (1979). The order of the arguments affects the last bits.
MCPI_PORTABLE Moments merge(const Moments& a, const Moments& b) {
  if (a.count == 0) return b;
  if (b.count == 0) return a;
  Moments both = {a.count + b.count, a.nonzero + b.nonzero,
                  numeric::smaller(a.first_not_finite, b.first_not_finite), numeric::smaller(a.min, b.min),
                  numeric::larger(a.max, b.max)};
  const double share = static_cast<double>(b.count) / static_cast<double>(both.count);
  const PooledMean pooled(a.mean, b.mean, share, both.unit());
  const double from_a = a.unit() * pooled.scale;
  const double from_b = b.unit() * pooled.scale;
  both.mean = pooled.mean;
  both.squares = a.squares * from_a * from_a + b.squares * from_b * from_b +
                 pooled.gap * pooled.gap * (static_cast<double>(a.count) * share);
  return both;
}

// What one pass over the samples can gather: with d = value / unit - shift, the sums of d and of d^2. As the
// shift is one of the values, removing the mean costs at most a factor of the count in accuracy.
struct ShiftedSums {
  double unit;
  double shift;
  double sum;
  double squares;
};

// Completes `moments`, whose counts, min and max are set.
MCPI_PORTABLE Moments with_sums(Moments moments, const ShiftedSums& sums) {
  const double offset = sums.sum / static_cast<double>(moments.count);
  const double rescale = sums.unit * inverse_of_unit(moments.unit());
  moments.mean = (sums.shift + offset) * sums.unit;
  moments.squares = numeric::larger(sums.squares - offset * sums.sum, 0.0) * rescale * rescale;
  return moments;
}

}  // namespace mcpi
