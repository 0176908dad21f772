// The standard normal distribution, cut to an interval that may lie any distance out in a tail.
#pragma once

#include "core/distributions/special.h"

MCPI_BEGIN(mcpi)

// The normal distribution beyond a point at or above 0. Its probabilities are kept as depths, -log of the
// share that lies further out, which neither underflow nor lose a short distance.
MCPI_STRUCT(NormalTail) {
  double start;
  double hazard;  // The depth's slope at the start.
  double rise;
};

// The hazard's slope at x. It nears 1, and far out the difference would be all rounding.
MCPI_PORTABLE double rise_of_hazard(double hazard, double x) { return x < 1e4 ? hazard * (hazard - x) : 1; }

MCPI_PORTABLE NormalTail normal_tail(double start) {
  const double hazard = 1 / mills_ratio(start);
  const NormalTail tail = {start, hazard, rise_of_hazard(hazard, start)};
  return tail;
}

// Given the Mills ratio there. Over a short distance it would cancel the start's, so Taylor's series takes
// over.
MCPI_PORTABLE double depth_with_mills(NormalTail tail, double distance, double mills) {
  if (distance > 5e-4) return distance * (tail.start + distance / 2) - log(mills * tail.hazard);
  const double bend = (tail.rise - 1) * tail.hazard + tail.rise * tail.rise / tail.hazard;
  return distance * (tail.hazard + distance * (tail.rise / 2 + distance * bend / 6));
}

MCPI_PORTABLE double depth_at(NormalTail tail, double distance) {
  return distance == infinity() ? distance
                                : depth_with_mills(tail, distance, mills_ratio(tail.start + distance));
}

// By Halley's method, from the parabola that fits at the start.
MCPI_PORTABLE double distance_at(NormalTail tail, double depth) {
  constexpr int kMostSteps = 8;
  const double straight = depth / tail.hazard;
  double distance = 2 * straight / (1 + sqrt(1 + 2 * tail.rise * straight / tail.hazard));
  for (int i = 0; i < kMostSteps; ++i) {
    const double mills = mills_ratio(tail.start + distance);
    const double newton = (depth - depth_with_mills(tail, distance, mills)) * mills;
    distance += newton / (1 + newton * mills * rise_of_hazard(1 / mills, tail.start + distance) / 2);
    if (fabs(newton) <= 1e-5 * distance) break;
  }
  return distance;
}

// The quantile's distance from the mode, which is the point of the interval that is nearest to 0. Far out in
// a tail, the quantile itself would round most of that away. NaN unless low < high.
MCPI_PORTABLE double truncated_normal_from_mode(double low, double high, Tails tails) {
  const bool legal = low < high;
  if (!legal) return not_a_number();

  // Twice the probabilities on each side of 0, if it lies inside.
  const bool straddles = low < 0 && high > 0;
  const double left = straddles ? erf(-low * kRootHalf) : 0;
  const double right = straddles ? erf(high * kRootHalf) : 0;
  const double both = smaller(left, right);  // Taken apart, so that a symmetric cut keeps its middle.
  const double past_zero =
      (tails.below - tails.above) * both + tails.below * (right - both) - tails.above * (left - both);

  const bool downward = straddles ? past_zero < 0 : high <= 0;
  const double start = larger(downward ? -high : low, 0.0);
  const double end = downward ? -low : high;
  if (downward) tails = mirrored(tails);

  // The shares of the tail from `start` that lie before the quantile and after it.
  const NormalTail tail = normal_tail(start);
  const double end_depth = depth_at(tail, end - start);
  const double kept = straddles ? left + right : -expm1(-end_depth);
  const double before = straddles ? fabs(past_zero) : tails.below * kept;
  const double depth = before < 0.5 ? -log1p(-before) : -log(exp(-end_depth) + tails.above * kept);
  const double distance = smaller(distance_at(tail, depth), end - start);
  return downward ? -distance : distance;
}

MCPI_END
