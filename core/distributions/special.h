// The special functions that quantiles need on a device, where there is no Boost.Math.
#pragma once

#include "core/distributions/uniform.h"

MCPI_BEGIN(mcpi)

MCPI_CONSTANT double kHalfTurn = 3.14159265358979324;
MCPI_CONSTANT double kRootHalf = 0.70710678118654752;
MCPI_CONSTANT double kRootTwoPi = 2.5066282746310005;
MCPI_CONSTANT double kLogRootTwoPi = 0.91893853320467274;

// log(gamma(a)) less Stirling's (a - 1/2) log(a) - a + log(2 pi) / 2.
MCPI_PORTABLE_LONG double stirling_error(double a) {
  constexpr double kSeriesFrom = 10;
  const double series[] = {1.0 / 12,   -1.0 / 360,      1.0 / 1260, -1.0 / 1680,
                           1.0 / 1188, -691.0 / 360360, 1.0 / 156};
  double raised = a;
  double product = 1;  // gamma(raised) / gamma(a)
  double steps = 0;
  for (; raised < kSeriesFrom && steps < kSeriesFrom; raised = a + ++steps) product *= raised;
  const double inverse = 1 / raised;
  const double sum = inverse * polynomial(series, inverse * inverse);
  if (steps == 0) return sum;
  return sum + (raised - 0.5) * log(raised) - steps - log(product) - (a - 0.5) * log(a);
}

// What Stirling's formula leaves out of log(beta(a, b)).
MCPI_PORTABLE double stirling_error_of_beta(double a, double b) {
  return (stirling_error(a) - stirling_error(a + b)) + stirling_error(b);
}

// Without the cancellation between three lgammas. NaN unless a and b are positive and finite.
MCPI_PORTABLE double log_beta(double a, double b) {
  if (!is_positive_and_finite(a) || !is_positive_and_finite(b)) {
    return not_a_number();
  }
  const double least = smaller(a, b);
  const double most = larger(a, b);
  if (least > 1e-300 && most < 10) {
    return log(tgamma(least) * (tgamma(most) / tgamma(a + b)));
  }
  const double log_growth = log1p(least / most);  // log((a + b) / most)
  const double log_least = log(least);
  return least * (log_least - log(most) - log_growth) - (most - 0.5) * log_growth - log_least / 2 +
         kLogRootTwoPi + stirling_error_of_beta(least, most);
}

// The first two derivatives of lgamma. Both raise x by the recurrence until Stirling's series holds, and
// below 0 they reflect it first.
MCPI_PORTABLE_LONG double digamma(double x) {
  const double series[] = {1.0 / 12, -1.0 / 120, 1.0 / 252, -1.0 / 240, 1.0 / 132, -691.0 / 32760, 1.0 / 12};
  if (x <= 0 && x == floor(x)) return not_a_number();
  double sum = x < 0 ? -kHalfTurn / tan(kHalfTurn * (x - floor(x + 0.5))) : 0;
  x = x < 0 ? 1 - x : x;
  for (int step = 0; step < 10 && x < 10; ++step, x += 1) sum -= 1 / x;
  const double square = 1 / (x * x);
  return sum + (log(x) - 0.5 / x - square * polynomial(series, square));
}

MCPI_PORTABLE_LONG double trigamma(double x) {
  const double series[] = {1.0 / 6, -1.0 / 30, 1.0 / 42, -1.0 / 30, 5.0 / 66, -691.0 / 2730, 7.0 / 6};
  if (x <= 0 && x == floor(x)) return not_a_number();
  double raised = x < 0 ? 1 - x : x;
  double sum = 0;
  for (int step = 0; step < 10 && raised < 10; ++step, raised += 1) sum += 1 / raised / raised;
  const double inverse = 1 / raised;
  sum += inverse * (1 + inverse * (0.5 + inverse * polynomial(series, inverse * inverse)));
  if (!(x < 0)) return sum;
  const double cotangent = 1 / tan(kHalfTurn * (x - floor(x + 0.5)));
  return kHalfTurn * kHalfTurn * (1 + cotangent * cotangent) - sum;
}

// t - log(1 + t), given that logarithm. Near 0 the two cancel, so a series in t / (2 + t) takes over.
MCPI_PORTABLE double excess_over_log(double t, double logarithm) {
  const double series[] = {2.0 / 3, 2.0 / 5, 2.0 / 7, 2.0 / 9, 2.0 / 11, 2.0 / 13, 2.0 / 15};
  if (fabs(t) > 0.15) return t - logarithm;
  const double r = t / (2 + t);
  return r * (t - r * r * polynomial(series, r * r));
}

// The normal distribution's tail beyond x >= 0, over its density there. Far out, where both would underflow,
// it is Laplace's continued fraction.
MCPI_PORTABLE_LONG double mills_ratio(double x) {
  if (x < 10) {
    const double scaled = x * kRootHalf;
    return kRootTwoPi / 2 * erfc(scaled) * exp(scaled * scaled);
  }
  double fraction = x;
  for (int k = 12; k > 0; --k) fraction = x + k / fraction;
  return 1 / fraction;
}

// The normal quantile to within 4.5e-4, for first guesses: 26.2.23 of Abramowitz and Stegun.
MCPI_PORTABLE double rough_normal(Tails tails) {
  const double above[] = {2.515517, 0.802853, 0.010328, 0};
  const double below[] = {1, 1.432788, 0.189269, 0.001308};
  const double root = sqrt(-2 * log(smaller(tails.below, tails.above)));
  const double size = root - quick_divide(polynomial(above, root), polynomial(below, root));
  return tails.below < tails.above ? -size : size;
}

MCPI_END
