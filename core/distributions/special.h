// The special functions that quantiles need on a device, where there is no Boost.Math.
#pragma once

#include "core/distributions/uniform.h"

namespace mcpi {

inline constexpr double kHalfTurn = 3.14159265358979324;
inline constexpr double kRootHalf = 0.70710678118654752;
inline constexpr double kRootTwoPi = 2.5066282746310005;
inline constexpr double kLogRootTwoPi = 0.91893853320467274;

// log(gamma(a)) less Stirling's (a - 1/2) log(a) - a + log(2 pi) / 2.
MCPI_PORTABLE_LONG double stirling_error(double a) {
  constexpr double kSeriesFrom = 10;
  constexpr Polynomial<double, 7> kSeries = {
      {1.0 / 12, -1.0 / 360, 1.0 / 1260, -1.0 / 1680, 1.0 / 1188, -691.0 / 360360, 1.0 / 156}};
  double raised = a;
  double product = 1;  // gamma(raised) / gamma(a)
  double steps = 0;
  for (; raised < kSeriesFrom && steps < kSeriesFrom; raised = a + ++steps) product *= raised;
  const double inverse = 1 / raised;
  const double series = inverse * kSeries(inverse * inverse);
  if (steps == 0) return series;
  return series + (raised - 0.5) * numeric::log(raised) - steps - numeric::log(product) -
         (a - 0.5) * numeric::log(a);
}

// What Stirling's formula leaves out of log(beta(a, b)).
MCPI_PORTABLE double stirling_error(double a, double b) {
  return (stirling_error(a) - stirling_error(a + b)) + stirling_error(b);
}

// Without the cancellation between three lgammas. NaN unless a and b are positive and finite.
MCPI_PORTABLE double log_beta(double a, double b) {
  if (!numeric::is_positive_and_finite(a) || !numeric::is_positive_and_finite(b)) {
    return numeric::not_a_number();
  }
  const double least = numeric::smaller(a, b);
  const double most = numeric::larger(a, b);
  if (least > 1e-300 && most < 10) {
    return numeric::log(numeric::tgamma(least) * (numeric::tgamma(most) / numeric::tgamma(a + b)));
  }
  const double log_growth = numeric::log1p(least / most);  // log((a + b) / most)
  const double log_least = numeric::log(least);
  return least * (log_least - numeric::log(most) - log_growth) - (most - 0.5) * log_growth - log_least / 2 +
         kLogRootTwoPi + stirling_error(least, most);
}

// The first two derivatives of lgamma. Both raise x by the recurrence until Stirling's series holds, and
// below 0 they reflect it first.
MCPI_PORTABLE_LONG double digamma(double x) {
  constexpr Polynomial<double, 7> kSeries = {
      {1.0 / 12, -1.0 / 120, 1.0 / 252, -1.0 / 240, 1.0 / 132, -691.0 / 32760, 1.0 / 12}};
  if (x <= 0 && x == numeric::floor(x)) return numeric::not_a_number();
  double sum = x < 0 ? -kHalfTurn / numeric::tan(kHalfTurn * (x - numeric::floor(x + 0.5))) : 0;
  x = x < 0 ? 1 - x : x;
  for (int step = 0; step < 10 && x < 10; ++step, x += 1) sum -= 1 / x;
  const double square = 1 / (x * x);
  return sum + (numeric::log(x) - 0.5 / x - square * kSeries(square));
}

MCPI_PORTABLE_LONG double trigamma(double x) {
  constexpr Polynomial<double, 7> kSeries = {
      {1.0 / 6, -1.0 / 30, 1.0 / 42, -1.0 / 30, 5.0 / 66, -691.0 / 2730, 7.0 / 6}};
  if (x <= 0 && x == numeric::floor(x)) return numeric::not_a_number();
  double raised = x < 0 ? 1 - x : x;
  double sum = 0;
  for (int step = 0; step < 10 && raised < 10; ++step, raised += 1) sum += 1 / raised / raised;
  const double inverse = 1 / raised;
  sum += inverse * (1 + inverse * (0.5 + inverse * kSeries(inverse * inverse)));
  if (!(x < 0)) return sum;
  const double cotangent = 1 / numeric::tan(kHalfTurn * (x - numeric::floor(x + 0.5)));
  return kHalfTurn * kHalfTurn * (1 + cotangent * cotangent) - sum;
}

// t - log(1 + t), given that logarithm. Near 0 the two cancel, so a series in t / (2 + t) takes over.
MCPI_PORTABLE double excess_over_log(double t, double logarithm) {
  constexpr Polynomial<double, 7> kSeries = {
      {2.0 / 3, 2.0 / 5, 2.0 / 7, 2.0 / 9, 2.0 / 11, 2.0 / 13, 2.0 / 15}};
  if (numeric::fabs(t) > 0.15) return t - logarithm;
  const double r = t / (2 + t);
  return r * (t - r * r * kSeries(r * r));
}

// The normal distribution's tail beyond x >= 0, over its density there. Far out, where both would underflow,
// it is Laplace's continued fraction.
MCPI_PORTABLE_LONG double mills_ratio(double x) {
  if (x < 10) {
    const double scaled = x * kRootHalf;
    return kRootTwoPi / 2 * numeric::erfc(scaled) * numeric::exp(scaled * scaled);
  }
  double fraction = x;
  for (int k = 12; k > 0; --k) fraction = x + k / fraction;
  return 1 / fraction;
}

// The normal quantile to within 4.5e-4, for first guesses: 26.2.23 of Abramowitz and Stegun.
MCPI_PORTABLE double rough_normal(Tails tails) {
  constexpr Rational<double, 4> kFit = {{{2.515517, 0.802853, 0.010328, 0}},
                                        {{1, 1.432788, 0.189269, 0.001308}}};
  const double root = numeric::sqrt(-2 * numeric::log(numeric::smaller(tails.below, tails.above)));
  const double size = root - kFit(root);
  return tails.below < tails.above ? -size : size;
}

}  // namespace mcpi
