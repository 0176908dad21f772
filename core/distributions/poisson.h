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

// For a fixed mean, by a guide table after Chen and Asau (1974). It is one array, so that it is easy to copy
// to a device: two header words, the guide, and for each count from the lowest the last word that gives it.
//
// The guide has an entry for each cell of words with the same top bits. A word plus its entry has, in those
// bits, the count less the lowest: the sum carries where the count steps up. In the rare cell with several
// steps, the sum has its sign bit set, and gives the place to start a search.
class PoissonTable {
 public:
  static constexpr u32 kHeaderWords = 2;
  static constexpr u32 kSearch = 0x80000000;
  static constexpr u32 kBlankShift = 31;  // No real guide is so short.

  // The words come from make_poisson_table, or are blank_poisson_table.
  MCPI_PORTABLE explicit PoissonTable(const u32* words)
      : shift_(numeric::load(words)), lowest_(numeric::load(words + 1)), guide_(words + kHeaderWords) {}

  MCPI_PORTABLE bool blank() const { return shift_ == kBlankShift; }

  MCPI_PORTABLE Quick<u32> guess(u32 word) const {
    const u32 sum = word + numeric::load(guide_ + (word >> shift_));
    // No count comes that near the sign bit, a test of which nvcc makes far longer.
    return {lowest_ + (sum >> shift_), sum < kSearch - 1};
  }

  MCPI_PORTABLE u32 count(u32 word) const {
    const Quick<u32> guessed = guess(word);
    if (guessed.valid) return guessed.value;
    const u32* last_words = guide_ + (~u32{0} >> shift_) + 1;
    u32 step = guessed.value - lowest_ - (kSearch >> shift_);
    while (word > last_words[step]) ++step;
    return lowest_ + step;
  }

 private:
  u32 shift_;  // Leaves the bits of a word that index the guide.
  u32 lowest_;
  const u32* guide_;
};

}  // namespace mcpi
