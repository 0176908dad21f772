// The binomial and negative binomial distributions: the smallest count whose cumulative probability reaches
// u.
//
// That is exact unless u is within 1e-11, a twentieth of a cell, of a step of the distribution function. Past
// a billion trials the margin grows with the standard deviation.
#pragma once

#include "core/distributions/gamma.h"
#include "core/distributions/normal.h"

namespace mcpi {

// Up to here every count is a whole number in double.
inline constexpr double kMaxTrials = 1e15;

// In both distributions, the probability of k + 1 is that of k times (first + k * change) / (k + 1).
struct CountRatio {
  double first;
  double change;
};

struct CountStep {
  Tails tails;  // Up to and with a count, and past it.
  double mass;  // Of the count itself.

  // By how much its cumulative probability passes the wanted one, as the smaller tail tells it.
  MCPI_PORTABLE double spare(Tails wanted) const {
    return wanted.below < wanted.above ? tails.below - wanted.below : wanted.above - tails.above;
  }
};

// The successes in n trials. But for `legal`, its functions need 0 < p < 1.
struct Binomial {
  double n;
  double p;

  MCPI_PORTABLE bool legal() const {
    return n >= 0 && n <= kMaxTrials && n == numeric::floor(n) && p >= 0 && p <= 1;
  }

  MCPI_PORTABLE double highest() const { return n; }
  MCPI_PORTABLE double mean() const { return n * p; }
  MCPI_PORTABLE double log_mass_of_zero() const { return n * numeric::log1p(-p); }
  MCPI_PORTABLE CountRatio ratio() const { return {n * (p / (1 - p)), -p / (1 - p)}; }

  // For any real k between -1 and n.
  MCPI_PORTABLE CountStep step(double k) const {
    const auto local = LogRatio(n - k, k + 1).at(numeric::log((1 - p) * (k + 1) / (p * (n - k))));
    return {local.tails(), numeric::exp(local.log_density) / (p * (n - k))};
  }

  // By Cornish and Fisher's expansion.
  MCPI_PORTABLE double guess(Tails tails) const {
    const auto z = standard_normal<double>(static_cast<u32>(tails.below * 0x1p32));
    return mean() + z * numeric::sqrt(mean() * (1 - p)) + (1 - 2 * p) * (z * z - 1) / 6;
  }
};

// The failures before so many successes, which need not be whole. But for `legal`, its functions need p < 1.
struct NegativeBinomial {
  double successes;
  double p;

  MCPI_PORTABLE bool legal() const { return numeric::is_positive_and_finite(successes) && p > 0 && p <= 1; }

  MCPI_PORTABLE static double highest() { return numeric::infinity(); }
  MCPI_PORTABLE double mean() const { return successes * (1 - p) / p; }
  MCPI_PORTABLE double log_mass_of_zero() const { return successes * numeric::log(p); }
  MCPI_PORTABLE CountRatio ratio() const { return {successes * (1 - p), 1 - p}; }

  // For any real k above -1.
  MCPI_PORTABLE CountStep step(double k) const {
    const auto local = LogRatio(successes, k + 1).at(numeric::log(p * (k + 1) / ((1 - p) * successes)));
    return {local.tails(), numeric::exp(local.log_density) / ((1 - p) * (successes + k))};
  }

  // By the shifted gamma distribution that has the same three moments.
  MCPI_PORTABLE double guess(Tails tails) const {
    const double shape = successes * (4 * (1 - p) / ((2 - p) * (2 - p)));
    return gamma_quantile(shape, tails) * (2 - p) / (2 * p) - successes * (1 - p) / (2 - p);
  }
};

// Adds up probabilities from 0. Both sides are kept multiplied by count!, to spare a division, so it gives up
// before that overflows.
template <class Counts>
MCPI_PORTABLE Quick<double> count_by_adding(Counts counts, double u) {
  constexpr double kMostCounts = 150;
  const CountRatio ratio = counts.ratio();
  double term = numeric::exp(counts.log_mass_of_zero());
  double shortfall = u - term;
  double count = 0;
  while (shortfall > 0 && count < kMostCounts) {
    term *= numeric::multiply_add(count, ratio.change, ratio.first);
    count += 1;
    shortfall = numeric::multiply_add(shortfall, count, -term);
  }
  return {count, shortfall <= 0};
}

// Tries the guess, which is seldom wrong. Otherwise it strides away, ever faster, and then bisects.
template <class Counts>
MCPI_PORTABLE double count_by_trying(Counts counts, Tails tails) {
  constexpr int kMostTries = 110;
  double low = 0;
  double high = counts.highest();
  double count = numeric::floor(counts.guess(tails) + 0.5);
  if (count > 2 * kMaxTrials) return count;  // Rounding would hide a step.
  double stride = 1;
  for (int i = 0; i < kMostTries && low < high; ++i, stride *= 2) {
    count = numeric::clamp(count, low, high - 1);
    const CountStep step = counts.step(count);
    const double spare = step.spare(tails);
    if (spare >= 0 && spare < step.mass) return count;
    if (spare >= 0) {
      high = count;
      count = numeric::larger(count - stride, numeric::floor((low + high) / 2));
    } else {
      low = count + 1;
      count = numeric::smaller(count + stride, numeric::floor((low + high) / 2));
    }
  }
  return low;
}

template <class Counts>
MCPI_PORTABLE double count_quantile(Counts counts, Tails tails) {
  constexpr double kAddBelowMean = 100;
  if (counts.mean() < kAddBelowMean) {
    const Quick<double> count = count_by_adding(counts, tails.below);
    if (count.valid) return count.value;
  }
  return count_by_trying(counts, tails);
}

// NaN unless n is a whole number from 0 to kMaxTrials, and p is from 0 to 1.
MCPI_PORTABLE double binomial_quantile(double n, double p, Tails tails) {
  if (!Binomial{n, p}.legal()) return numeric::not_a_number();
  const bool by_failures = p > 0.5;
  const double count =
      count_quantile(Binomial{n, by_failures ? 1 - p : p}, by_failures ? tails.mirrored() : tails);
  return by_failures ? n - count : count;
}

// NaN unless the successes are positive and finite, and p is above 0 and at most 1.
MCPI_PORTABLE double negative_binomial_quantile(double successes, double p, Tails tails) {
  const NegativeBinomial counts = {successes, p};
  return counts.legal() ? count_quantile(counts, tails) : numeric::not_a_number();
}

}  // namespace mcpi
