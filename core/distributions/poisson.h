// The Poisson distribution: the smallest count whose cumulative probability reaches u.
//
// Both precisions find the count in double. It is exact unless u is within 1e-11, a twentieth of a cell, of
// a step of the distribution function.
#pragma once

#include "core/distributions/fits.h"
#include "core/distributions/normal.h"
#include "core/distributions/uniform.h"

MCPI_BEGIN(mcpi)

// Up to here every count is a whole number in double.
MCPI_CONSTANT double kMaxPoissonMean = 1e15;

// Adds up probabilities, for at most 75 steps. Both sides are kept multiplied by count!, to spare a division.
MCPI_PORTABLE double poisson_by_search(double mean, u32 word) {
  double shortfall = multiply_add(uniform_double(word), exp(mean), -1.0);
  double power = 1;
  double count = 0;
  while (shortfall > 0) {
    count += 1;
    power *= mean;
    shortfall = multiply_add(shortfall, count, -power);
  }
  return count;
}

// Inverts the incomplete gamma function in the form of Temme's expansion, as Giles does (Algorithm 955, ACM
// TOMS 2016). With only 32 bits to match, fitted coefficients leave no need for his correcting step.
MCPI_PORTABLE double poisson_by_expansion(double mean, u32 word) {
  constexpr PoissonExpansion kFit = poisson_expansion();
  const double z = normal_double(word);
  const double inverse = quick_divide(1.0, mean);
  const double deviation = z * sqrt(mean);
  const double v = deviation * inverse;
  const double correction[] = {polynomial(kFit.b, v), polynomial(kFit.c, v), polynomial(kFit.d, v),
                               polynomial(kFit.e, v)};
  const double skew = z * z * polynomial(kFit.a, v) + polynomial(correction, inverse);
  const double whole = floor(mean);  // Set aside, or a large mean would round the rest.
  return whole + floor((mean - whole) + deviation + skew);
}

// NaN unless the mean is from 0 to kMaxPoissonMean.
MCPI_PORTABLE double poisson(double mean, u32 word) {
  if (mean >= 0 && mean < kPoissonFrom) return poisson_by_search(mean, word);
  if (mean >= 0 && mean <= kMaxPoissonMean) return poisson_by_expansion(mean, word);
  return not_a_number();
}

MCPI_END
