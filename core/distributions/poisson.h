// The Poisson distribution: the smallest count whose cumulative probability reaches u.
//
// Both precisions find the count in double. It is exact unless u is within 1e-11, a twentieth of a cell, of
// a step of the distribution function.
#pragma once

#include "core/distributions/count_table.h"
#include "core/distributions/fits.h"
#include "core/distributions/normal.h"
#include "core/distributions/uniform.h"

namespace mcpi {

// Up to here every count is a whole number in double.
inline constexpr double kMaxPoissonMean = 1e15;

// Adds up probabilities, for at most 75 steps. Both sides are kept multiplied by count!, to spare a division.
MCPI_PORTABLE double poisson_by_search(double mean, u32 word) {
  double shortfall = numeric::multiply_add(standard_uniform<double>(word), numeric::exp(mean), -1.0);
  double power = 1;
  double count = 0;
  while (shortfall > 0) {
    count += 1;
    power *= mean;
    shortfall = numeric::multiply_add(shortfall, count, -power);
  }
  return count;
}

// Inverts the incomplete gamma function in the form of Temme's expansion, as Giles does (Algorithm 955, ACM
// TOMS 2016). With only 32 bits to match, fitted coefficients leave no need for his correcting step.
MCPI_PORTABLE double poisson_by_expansion(double mean, u32 word) {
  constexpr fits::PoissonExpansion kFit = fits::poisson_expansion();
  const auto z = standard_normal<double>(word);
  const double inverse = numeric::quick_divide(1.0, mean);
  const double deviation = z * numeric::sqrt(mean);
  const double v = deviation * inverse;
  const Polynomial<double, 4> correction = {{kFit.b(v), kFit.c(v), kFit.d(v), kFit.e(v)}};
  const double skew = z * z * kFit.a(v) + correction(inverse);
  const double whole = numeric::floor(mean);  // Set aside, or a large mean would round the rest.
  return whole + numeric::floor((mean - whole) + deviation + skew);
}

// NaN unless the mean is from 0 to kMaxPoissonMean.
template <class T>
MCPI_PORTABLE T poisson(T mean, u32 word) {
  if (mean >= 0 && mean < fits::kPoissonFrom) return static_cast<T>(poisson_by_search(mean, word));
  if (mean >= 0 && mean <= kMaxPoissonMean) return static_cast<T>(poisson_by_expansion(mean, word));
  return static_cast<T>(numeric::not_a_number());
}

using PoissonTable = CountTable;  // For a fixed mean. See make_poisson_table.

}  // namespace mcpi
