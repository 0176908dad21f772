// The distribution of d = log((A / a) / (B / b)), where A and B are gamma variables of shapes a and b. That
// is twice Fisher's z.
//
// The gamma, beta and t distributions are functions of d, and the binomials' sums are its tails, so this one
// incomplete beta function serves them all. On this scale nothing underflows, a narrow peak keeps its digits,
// and the density is log-concave whatever the shapes.
#pragma once

#include "core/distributions/special.h"

MCPI_BEGIN(mcpi)

// The fraction is slow near a sharp peak, and only there. With these, it ends within 60 steps, and the
// expansion's relative error is under 1e-14.
MCPI_CONSTANT double kExpandFrom = 30;
MCPI_CONSTANT double kExpandWithin = 0.5;
MCPI_SIZE(kExpansionTerms, 16);

MCPI_STRUCT(LogRatio) {
  double a;
  double b;
  double p;          // a / (a + b)
  double q;          // The rest of 1.
  double sharpness;  // The bend at the peak, which is at 0.
  double log_peak;
  double correction[kExpansionTerms];
};

// The distribution near one d.
MCPI_STRUCT(Nearby) {
  double log_density;
  double slope;  // Of log_density.
  double bend;   // How fast the slope falls.
  double tail;   // Over the density. It is the one above d if `upper`, and otherwise the one below.
  bool upper;
};

MCPI_PORTABLE Tails tails_nearby(Nearby nearby) {
  const double tail = smaller(exp(nearby.log_density) * nearby.tail, 1.0);
  return nearby.upper ? make_tails(1 - tail, tail) : make_tails(tail, 1 - tail);
}

// The lower tail over the density, by the continued fraction of DiDonato and Morris (Algorithm 708, ACM
// TOMS 1992). It takes the slope a y - b x from the caller, and so keeps its digits when a shape is huge.
MCPI_PORTABLE double tail_by_fraction(double a, double b, double x, double y, double slope) {
  constexpr int kMostSteps = 100;
  double inverse = 1 / (a + 1);
  double sum = a * (slope + 1) * inverse;
  double term = -1;
  double quotient = 1;
  for (int step = 1; step <= kMostSteps; ++step) {
    const double n = step;
    const double shared = n * (b - n) * x * inverse;
    const double numerator = (a + (n - 1)) * inverse * (a + b + (n - 1)) * x * shared;
    inverse = 1 / (a + 2 * n + 1);
    const double denominator = n + shared + (a + n) * inverse * (slope + 1 + n * (1 + y));
    const double carried = numerator * quotient;
    quotient = 1 / (step == 1 ? denominator : denominator + carried);
    term *= -carried * quotient;
    sum += term;
    if (fabs(term) <= 0x1p-52 * sum) break;
  }
  return 1 / sum;
}

// Temme's uniform expansion (Special Functions, 1996, 11.3.3). In the variable s for which the log density
// drops by sharpness * s^2 / 2, the density is a normal one times s / w. The series of w follows from
// w w' = s (1 + q w) (1 - p w), and integrating by parts leaves a normal tail and a polynomial in s.
MCPI_PORTABLE void expand_log_ratio(LogRatio* ratio) {
  double w[kExpansionTerms + 1] = {1};        // w / s
  double square[kExpansionTerms + 1] = {1};   // Its square,
  double inverse[kExpansionTerms + 1] = {1};  // and its inverse.
  for (int n = 1; n <= kExpansionTerms; ++n) {
    square[n] = ((ratio->q - ratio->p) * w[n - 1] - (n > 1 ? ratio->p * ratio->q * square[n - 2] : 0)) *
                (2.0 / (n + 2));
    double within_square = 0;
    double within_one = 0;
    for (int i = 1; i < n; ++i) {
      within_square += w[i] * w[n - i];
      within_one += w[i] * inverse[n - i];
    }
    w[n] = (square[n] - within_square) / 2;
    inverse[n] = -w[n] - within_one;
  }
  const double variance = 1 / ratio->sharpness;
  double* const terms = ratio->correction;
  for (int n = kExpansionTerms - 1; n >= 0; --n) {
    terms[n] = (inverse[n + 1] + (n + 2 < kExpansionTerms ? (n + 2) * terms[n + 2] : 0)) * variance;
  }
}

// At z >= 0 of that normal distribution's deviations from the peak.
MCPI_PORTABLE double tail_by_expansion(MCPI_IN(LogRatio) ratio, double z, bool upper) {
  const double normal = mills_ratio(z) * exp(-ratio.log_peak) / kRootTwoPi;
  const double s = z / sqrt(ratio.sharpness);
  return upper ? normal + polynomial(ratio.correction, s) : normal - polynomial(ratio.correction, -s);
}

// The shapes are above 0, and may be infinite: past kMost, A / a is 1 to rounding.
MCPI_PORTABLE_LONG LogRatio log_ratio(double a, double b) {
  constexpr double kLeast = 1e-200;
  constexpr double kMost = 1e40;
  a = clamped(a, kLeast, kMost);
  b = clamped(b, kLeast, kMost);
  LogRatio ratio = {a, b, a / (a + b), b / (a + b)};
  ratio.sharpness = a * ratio.q;
  ratio.log_peak = log(ratio.sharpness) / 2 - kLogRootTwoPi - stirling_error_of_beta(a, b);
  if (ratio.sharpness >= kExpandFrom) expand_log_ratio(&ratio);
  return ratio;
}

// For a finite d.
MCPI_PORTABLE_LONG Nearby log_ratio_at(MCPI_IN(LogRatio) ratio, double d) {
  // The beta variable A / (A + B) is x = p (1 + q w), and the rest of 1 is y = q (1 - p w).
  const double size = fabs(d);
  const double fall = size < 0.5 ? expm1(-size) : exp(-size) - 1;
  const double power = size < 0.5 ? 1 + fall : exp(-size);
  const double left = d < 0 ? ratio.p * power : ratio.p;
  const double right = d < 0 ? ratio.q : ratio.q * power;
  const double x = left / (left + right);
  const double y = right / (left + right);
  const double w = (d < 0 ? fall : -fall) / (left + right);
  const double log_sum = log(left + right);
  const double drop = ratio.a * excess_over_log(ratio.q * w, smaller(d, 0.0) - log_sum) +
                      ratio.b * excess_over_log(-ratio.p * w, smaller(-d, 0.0) - log_sum);

  Nearby nearby = {ratio.log_peak - drop, -ratio.sharpness * w, (ratio.a + ratio.b) * x * y, 0, d > 0};
  if (ratio.sharpness >= kExpandFrom && 2 * drop < kExpandWithin * kExpandWithin * ratio.sharpness) {
    nearby.tail = tail_by_expansion(ratio, sqrt(2 * drop), nearby.upper);
  } else {
    nearby.upper = x * (ratio.b + 2) > y * (ratio.a + 2);
    nearby.tail = nearby.upper ? tail_by_fraction(ratio.b, ratio.a, y, x, -nearby.slope)
                               : tail_by_fraction(ratio.a, ratio.b, x, y, nearby.slope);
  }
  return nearby;
}

MCPI_END
