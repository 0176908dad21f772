// How two results vary together, for the bound on a function of their means. For the host and the device.
#pragma once

#include "core/moments.h"

namespace mcpi {

// It repeats the count, means and units of its results so that it merges without them.
struct CoMoments {
  u64 count = 0;
  double unit_x = 0;
  double unit_y = 0;
  double mean_x = 0;
  double mean_y = 0;
  double products = 0;  // The sum of (x - mean_x) / unit_x * (y - mean_y) / unit_y.

  bool operator==(const CoMoments&) const = default;
};

// From the sum of the products of two results' d, as ShiftedSums defines it.
MCPI_PORTABLE CoMoments co_moments(u64 count, const ShiftedSums& x, const ShiftedSums& y, double products) {
  if (count == 0) return {};
  const double offset_x = x.sum / static_cast<double>(count);
  const double offset_y = y.sum / static_cast<double>(count);
  return {count,
          x.unit,
          y.unit,
          (x.shift + offset_x) * x.unit,
          (y.shift + offset_y) * y.unit,
          products - offset_x * y.sum};
}

MCPI_PORTABLE CoMoments merge(const CoMoments& a, const CoMoments& b) {
  if (a.count == 0) return b;
  if (b.count == 0) return a;
  CoMoments both = {a.count + b.count, numeric::larger(a.unit_x, b.unit_x),
                    numeric::larger(a.unit_y, b.unit_y)};
  const double share = static_cast<double>(b.count) / static_cast<double>(both.count);
  const PooledMean x(a.mean_x, b.mean_x, share, both.unit_x);
  const PooledMean y(a.mean_y, b.mean_y, share, both.unit_y);
  both.mean_x = x.mean;
  both.mean_y = y.mean;
  both.products = a.products * (a.unit_x * x.scale) * (a.unit_y * y.scale) +
                  b.products * (b.unit_x * x.scale) * (b.unit_y * y.scale) +
                  x.gap * y.gap * (static_cast<double>(a.count) * share);
  return both;
}

// From -1 to 1, and 0 if either result has no spread. Unlike the covariance, it fits a double at any scale.
MCPI_PORTABLE double correlation(const CoMoments& pair, const Moments& x, const Moments& y) {
  if (x.squares == 0 || y.squares == 0) return 0;
  const double products = pair.products * (pair.unit_x / x.unit()) * (pair.unit_y / y.unit());
  const double ratio = products / numeric::sqrt(x.squares * y.squares);
  return numeric::larger(numeric::smaller(ratio, 1.0), -1.0);
}

}  // namespace mcpi
