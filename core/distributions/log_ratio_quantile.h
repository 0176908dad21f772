// Inverts LogRatio: a first guess, and then steps of the fourth order, of which two are usually enough.
#pragma once

#include "core/distributions/log_ratio.h"

MCPI_BEGIN(mcpi)

// Far below the peak the density is a multiple of exp(a d), and it is never above that.
MCPI_STRUCT(Asymptote) {
  double bound;  // Where that has the wanted tail. The quantile is higher,
  double gap;    // by about this much, if this is small.
};

MCPI_PORTABLE Asymptote asymptote(double a, double b, double log_peak, double tail) {
  const double bound = (log(tail) + log(a) - log_peak - (a + b) * log1p(a / b)) / a;
  const Asymptote found = {bound, (a + b) / (a + 1) * (a / b) * exp(bound)};
  return found;
}

// Paulson's (1942), which takes the cube roots of A and B to be normal. NaN or infinite where that fails.
MCPI_PORTABLE double guess_by_cube_roots(double a, double b, double z) {
  const double variance_a = 1 / (9 * a);
  const double variance_b = 1 / (9 * b);
  const double mean_a = 1 - variance_a;
  const double mean_b = 1 - variance_b;
  const double spread =
      sqrt(mean_b * mean_b * variance_a + mean_a * mean_a * variance_b - z * z * variance_a * variance_b);
  return 3 * log(z < 0 ? (mean_a * mean_a - z * z * variance_a) / (mean_a * mean_b - z * spread)
                       : (mean_a * mean_b + z * spread) / (mean_b * mean_b - z * z * variance_b));
}

MCPI_PORTABLE double first_guess(double a, double b, Tails tails, Asymptote low, Asymptote high) {
  constexpr double kNear = 0.2;
  if (low.gap < kNear) return low.bound + low.gap * (1 + low.gap);
  if (high.gap < kNear) return -high.bound - high.gap * (1 + high.gap);
  const double guess = guess_by_cube_roots(a, b, rough_normal(tails));
  if (smaller(a, b) > 0.25 && guess > low.bound && guess < -high.bound) return guess;
  return clamped(log((a + 1) / a * (b / (b + 1))), low.bound, -high.bound);
}

// How far out into one tail to go, for its logarithm to fall by `excess`. That logarithm is taken to be an
// exponential, which fits both the straight side of the density and the side that plunges.
MCPI_PORTABLE double step_outward(double excess, double hazard, double slope, double bend) {
  const double newton = excess / hazard;
  const double growth = hazard + slope;  // Of the hazard's logarithm.
  const double curve = larger(growth * newton, -0.9);
  const double step = fabs(curve) < 1e-8 ? newton * (1 - curve / 2) : newton * log1p(curve) / curve;
  const double cubic = (hazard * growth - bend) * step * step / 6;
  return fabs(cubic) < 0.1 ? step * (1 - cubic) : step;
}

// The d that has these tails, neither of which is 0.
MCPI_PORTABLE_LONG double log_ratio_quantile(double a, double b, Tails tails) {
  constexpr int kMostSteps = 60;
  constexpr double kLastStep = 1e-3;  // In widths of the peak. It leaves an error near 1e-14 of one.
  constexpr double kExactGap = 1e-8;  // A guess is then out by its square.

  const LogRatio ratio = log_ratio(a, b);
  const Asymptote from_below = asymptote(ratio.a, ratio.b, ratio.log_peak, tails.below);
  const Asymptote from_above = asymptote(ratio.b, ratio.a, ratio.log_peak, tails.above);
  double d = first_guess(ratio.a, ratio.b, tails, from_below, from_above);
  if (smaller(from_below.gap, from_above.gap) < kExactGap) return d;

  const bool upper = tails.above < tails.below;
  const double outward = upper ? 1 : -1;
  const double target = log(upper ? tails.above : tails.below);
  double low = from_below.bound;
  double high = -from_above.bound;
  for (int i = 0; i < kMostSteps; ++i) {
    const Nearby nearby = log_ratio_at(ratio, d);
    double hazard = 1 / nearby.tail;
    double excess = -target;
    if (nearby.upper == upper) {
      excess += nearby.log_density + log(nearby.tail);
    } else {
      const double density = exp(nearby.log_density);
      const double tail = larger(1 - density * nearby.tail, 0x1p-60);
      hazard = density / tail;
      excess += log(tail);
    }
    const double step = outward * step_outward(excess, hazard, outward * nearby.slope, nearby.bend);
    if (step * step * (1 + ratio.sharpness) < kLastStep * kLastStep) return d + step;
    if (fabs(excess) < 1e-14) return d;  // A tiny shape magnifies rounding into long steps.
    *(outward * excess > 0 ? &low : &high) = d;
    d = d + step > low && d + step < high ? d + step : (low + high) / 2;
  }
  return d;
}

MCPI_END
