// Builds the CountTable of a Poisson distribution. Host only.
#pragma once

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "core/distributions/make_count_table.h"
#include "core/distributions/poisson.h"

namespace mcpi {

// The table for this mean takes 180 kB. A larger one would fall out of the cache.
inline constexpr double kMaxPoissonTableMean = 0x1p20;

// One whose every guess is invalid, to stand in where a mean has no table.
inline std::vector<u32> blank_poisson_table() { return {kBlankShift, 0, kSearchBit, 0}; }

// Empty if the mean is bad or above kMaxPoissonTableMean: call poisson() for those.
inline std::vector<u32> make_poisson_table(double mean) {
  const bool in_range = mean >= 0 && mean <= kMaxPoissonTableMean;
  if (!in_range) return {};

  // Probabilities relative to the mode's, as far out as they matter in double.
  const double reach = 9 * std::sqrt(mean) + 20;
  const auto first = static_cast<u32>(std::max(mean - reach, 0.0));
  const auto mode = static_cast<u32>(mean);
  const auto last = static_cast<u32>(mean + reach);
  std::vector<double> weights(last - first + 1, 1.0);
  for (u32 k = mode; k > first; --k) weights[k - 1 - first] = weights[k - first] * k / mean;
  for (u32 k = mode; k < last; ++k) weights[k + 1 - first] = weights[k - first] * mean / (k + 1);
  return make_count_table(first, std::move(weights));
}

}  // namespace mcpi
