// Builds the table for PoissonTable. Host only.
#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>
#include <vector>

#include "core/distributions/poisson.h"

namespace mcpi {

// The table for this mean takes 180 kB. A larger one would fall out of the cache.
inline constexpr double kMaxPoissonTableMean = 0x1p20;

// One whose every guess is invalid, to stand in where a mean has no table.
inline std::vector<u32> blank_poisson_table() {
  return {PoissonTable::kBlankShift, 0, PoissonTable::kSearch, 0};
}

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
  std::partial_sum(weights.begin(), weights.end(), weights.begin());

  u32 lowest_count = first;
  std::vector<u32> last_words;
  for (const double cumulative : weights) {
    const auto words = static_cast<u64>(std::llround(cumulative / weights.back() * 0x1p32));
    if (words == 0) {
      ++lowest_count;
    } else if (last_words.empty() || last_words.back() != ~u32{0}) {
      last_words.push_back(low_word(words - 1));
    }
  }

  const int guide_bits = std::clamp(static_cast<int>(std::bit_width(last_words.size())) + 2, 12, 15);
  const u32 shift = 32 - guide_bits;
  std::vector<u32> table = {shift, lowest_count};
  for (u32 cell = 0, step = 0; cell < 1U << guide_bits; ++cell) {
    const u32 first_word = cell << shift;
    const u32 last_word = first_word + ((1U << shift) - 1);
    while (last_words[step] < first_word) ++step;
    u32 entry = (step << shift) - first_word;
    if (last_words[step] < last_word) {
      entry += last_words[step + 1] < last_word ? PoissonTable::kSearch : last_word - last_words[step];
    }
    table.push_back(entry);
  }
  table.insert(table.end(), last_words.begin(), last_words.end());
  return table;
}

}  // namespace mcpi
