// The Poisson distribution: the smallest count whose cumulative probability reaches u.
//
// Both precisions find the count in double. It is exact unless u is within 1e-11, a twentieth of a cell, of
// a step of the distribution function.
#pragma once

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

// For a fixed mean, by Chen and Asau's guide table (1974). It is one array, so that it is easy to copy to a
// device: two header words, the guide, and for each count the last word that gives it.
namespace poisson_table {
inline constexpr u32 kShift = 0;   // Leaves the bits of a word that index the guide.
inline constexpr u32 kOffset = 1;  // Turns a position in the table into a count, modulo 2^32.
inline constexpr u32 kGuide = 2;   // The positions at which searches start.
}  // namespace poisson_table

// The table comes from make_poisson_table.
template <class T>
MCPI_PORTABLE T poisson_from_table(const u32* table, u32 word) {
  u32 position = table[poisson_table::kGuide + (word >> table[poisson_table::kShift])];
  while (word > table[position]) ++position;
  return static_cast<T>(position + table[poisson_table::kOffset]);
}

}  // namespace mcpi
