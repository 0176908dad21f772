// The binomial and negative binomial distributions: the smallest count whose cumulative probability reaches
// u.
//
// That is exact unless u is within 1e-11, a twentieth of a cell, of a step of the distribution function. Past
// a billion trials the margin grows with the standard deviation.
#pragma once

#include "core/distributions/gamma.h"
#include "core/distributions/normal.h"

MCPI_BEGIN(mcpi)

// Up to here every count is a whole number in double.
MCPI_CONSTANT double kMaxTrials = 1e15;

// The successes in n trials, or if `negative`, the failures before n successes, which need not be whole. But
// for `are_legal`, the functions here need 0 < p < 1.
MCPI_STRUCT(Counts) {
  bool negative;
  double n;
  double p;
};

MCPI_PORTABLE Counts binomial_counts(double trials, double p) {
  const Counts counts = {false, trials, p};
  return counts;
}

MCPI_PORTABLE Counts negative_binomial_counts(double successes, double p) {
  const Counts counts = {true, successes, p};
  return counts;
}

MCPI_PORTABLE bool are_legal(Counts c) {
  if (c.negative) return is_positive_and_finite(c.n) && c.p > 0 && c.p <= 1;
  return c.n >= 0 && c.n <= kMaxTrials && c.n == floor(c.n) && c.p >= 0 && c.p <= 1;
}

MCPI_PORTABLE double highest_count(Counts c) { return c.negative ? infinity() : c.n; }
MCPI_PORTABLE double mean_count(Counts c) { return c.negative ? c.n * (1 - c.p) / c.p : c.n * c.p; }

// The probability of k + 1 is that of k times (first + k * change) / (k + 1).
MCPI_STRUCT(CountRatio) {
  double first;
  double change;
};

MCPI_PORTABLE CountRatio count_ratio(Counts c) {
  const CountRatio of_failures = {c.n * (1 - c.p), 1 - c.p};
  const CountRatio of_successes = {c.n * (c.p / (1 - c.p)), -c.p / (1 - c.p)};
  return c.negative ? of_failures : of_successes;
}

MCPI_STRUCT(CountStep) {
  Tails tails;  // Up to and with a count, and past it.
  double mass;  // Of the count itself.
};

// For any real k between -1 and the highest count.
MCPI_PORTABLE CountStep count_step(Counts c, double k) {
  const double shape = c.negative ? c.n : c.n - k;
  const double odds = c.negative ? c.p * (k + 1) / ((1 - c.p) * shape) : (1 - c.p) * (k + 1) / (c.p * shape);
  const Nearby nearby = log_ratio_at(log_ratio(shape, k + 1), log(odds));
  const CountStep step = {tails_nearby(nearby),
                          exp(nearby.log_density) / (c.negative ? (1 - c.p) * (c.n + k) : c.p * shape)};
  return step;
}

// By how much the step's cumulative probability passes the wanted one, as the smaller tail tells it.
MCPI_PORTABLE double spare_at(CountStep step, Tails wanted) {
  return wanted.below < wanted.above ? step.tails.below - wanted.below : wanted.above - step.tails.above;
}

// Failures by the shifted gamma distribution that has the same three moments, and successes by Cornish and
// Fisher's expansion.
MCPI_PORTABLE double rough_count(Counts c, Tails tails) {
  const double p = c.p;
  if (c.negative) {
    const double shape = c.n * (4 * (1 - p) / ((2 - p) * (2 - p)));
    return gamma_quantile(shape, tails) * (2 - p) / (2 * p) - c.n * (1 - p) / (2 - p);
  }
  const double z = normal_double((u32)(tails.below * 0x1p32));
  return mean_count(c) + z * sqrt(mean_count(c) * (1 - p)) + (1 - 2 * p) * (z * z - 1) / 6;
}

MCPI_CONSTANT int kMostAddedCounts = 150;  // Its factorial fits a double.

// Adds up probabilities from 0, or gives -1 if that takes too many. Both sides are kept multiplied by count!,
// to spare a division.
MCPI_PORTABLE double count_by_adding(Counts c, double u) {
  const CountRatio ratio = count_ratio(c);
  double term = exp(c.n * (c.negative ? log(c.p) : log1p(-c.p)));
  double shortfall = u - term;
  double count = 0;
  while (shortfall > 0 && count < kMostAddedCounts) {
    term *= multiply_add(count, ratio.change, ratio.first);
    count += 1;
    shortfall = multiply_add(shortfall, count, -term);
  }
  return shortfall <= 0 ? count : -1;
}

// Tries the guess, which is seldom wrong. Otherwise it strides away, ever faster, and then bisects.
MCPI_PORTABLE double count_by_trying(Counts counts, Tails tails) {
  constexpr int kMostTries = 110;
  double low = 0;
  double high = highest_count(counts);
  double count = floor(rough_count(counts, tails) + 0.5);
  if (count > 2 * kMaxTrials) return count;  // Rounding would hide a step.
  double stride = 1;
  for (int i = 0; i < kMostTries && low < high; ++i, stride *= 2) {
    count = clamped(count, low, high - 1);
    const CountStep step = count_step(counts, count);
    const double spare = spare_at(step, tails);
    if (spare >= 0 && spare < step.mass) return count;
    if (spare >= 0) {
      high = count;
      count = larger(count - stride, floor((low + high) / 2));
    } else {
      low = count + 1;
      count = smaller(count + stride, floor((low + high) / 2));
    }
  }
  return low;
}

MCPI_PORTABLE double count_quantile(Counts counts, Tails tails) {
  constexpr double kAddBelowMean = 100;
  const double count = mean_count(counts) < kAddBelowMean ? count_by_adding(counts, tails.below) : -1;
  return count >= 0 ? count : count_by_trying(counts, tails);
}

// NaN unless n is a whole number from 0 to kMaxTrials, and p is from 0 to 1.
MCPI_PORTABLE double binomial_quantile(double n, double p, Tails tails) {
  if (!are_legal(binomial_counts(n, p))) return not_a_number();
  const bool by_failures = p > 0.5;
  const double count =
      count_quantile(binomial_counts(n, by_failures ? 1 - p : p), by_failures ? mirrored(tails) : tails);
  return by_failures ? n - count : count;
}

// NaN unless the successes are positive and finite, and p is above 0 and at most 1.
MCPI_PORTABLE double negative_binomial_quantile(double successes, double p, Tails tails) {
  const Counts counts = negative_binomial_counts(successes, p);
  return are_legal(counts) ? count_quantile(counts, tails) : not_a_number();
}

MCPI_END
