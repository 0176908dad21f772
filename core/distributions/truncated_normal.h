// The standard normal distribution, cut to an interval that may lie any distance out in a tail.
#pragma once

#include "core/distributions/special.h"

namespace mcpi {

// The normal distribution beyond a point at or above 0. Its probabilities are kept as depths, -log of the
// share that lies further out, which neither underflow nor lose a short distance.
class NormalTail {
 public:
  MCPI_PORTABLE explicit NormalTail(double start)
      : start_(start), hazard_(1 / mills_ratio(start)), rise_(rise_of(hazard_, start)) {}

  MCPI_PORTABLE double depth_at(double distance) const {
    return distance == numeric::infinity() ? distance : depth_at(distance, mills_ratio(start_ + distance));
  }

  // By Halley's method, from the parabola that fits at the start.
  MCPI_PORTABLE double distance_at(double depth) const {
    constexpr int kMostSteps = 8;
    const double straight = depth / hazard_;
    double distance = 2 * straight / (1 + numeric::sqrt(1 + 2 * rise_ * straight / hazard_));
    for (int i = 0; i < kMostSteps; ++i) {
      const double mills = mills_ratio(start_ + distance);
      const double newton = (depth - depth_at(distance, mills)) * mills;
      distance += newton / (1 + newton * mills * rise_of(1 / mills, start_ + distance) / 2);
      if (numeric::fabs(newton) <= 1e-5 * distance) break;
    }
    return distance;
  }

 private:
  // The hazard's slope at x. It nears 1, and far out the difference would be all rounding.
  MCPI_PORTABLE static double rise_of(double hazard, double x) { return x < 1e4 ? hazard * (hazard - x) : 1; }

  // Over a short distance the two Mills ratios would cancel, so Taylor's series takes over.
  MCPI_PORTABLE double depth_at(double distance, double mills) const {
    if (distance > 5e-4) return distance * (start_ + distance / 2) - numeric::log(mills * hazard_);
    const double bend = (rise_ - 1) * hazard_ + rise_ * rise_ / hazard_;
    return distance * (hazard_ + distance * (rise_ / 2 + distance * bend / 6));
  }

  double start_;
  double hazard_;  // The depth's slope at the start.
  double rise_;
};

// The quantile's distance from the mode, which is the point of the interval that is nearest to 0. Far out in
// a tail, the quantile itself would round most of that away. NaN unless low < high.
MCPI_PORTABLE double truncated_normal_from_mode(double low, double high, Tails tails) {
  const bool legal = low < high;
  if (!legal) return numeric::not_a_number();

  // Twice the probabilities on each side of 0, if it lies inside.
  const bool straddles = low < 0 && high > 0;
  const double left = straddles ? numeric::erf(-low * kRootHalf) : 0;
  const double right = straddles ? numeric::erf(high * kRootHalf) : 0;
  const double both =
      numeric::smaller(left, right);  // Taken apart, so that a symmetric cut keeps its middle.
  const double past_zero =
      (tails.below - tails.above) * both + tails.below * (right - both) - tails.above * (left - both);

  const bool downward = straddles ? past_zero < 0 : high <= 0;
  const double start = numeric::larger(downward ? -high : low, 0.0);
  const double end = downward ? -low : high;
  if (downward) tails = tails.mirrored();

  // The shares of the tail from `start` that lie before the quantile and after it.
  const NormalTail tail(start);
  const double end_depth = tail.depth_at(end - start);
  const double kept = straddles ? left + right : -numeric::expm1(-end_depth);
  const double before = straddles ? numeric::fabs(past_zero) : tails.below * kept;
  const double depth =
      before < 0.5 ? -numeric::log1p(-before) : -numeric::log(numeric::exp(-end_depth) + tails.above * kept);
  const double distance = numeric::smaller(tail.distance_at(depth), end - start);
  return downward ? -distance : distance;
}

}  // namespace mcpi
