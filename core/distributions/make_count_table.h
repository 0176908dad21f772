// Builds the words of a CountTable. Host only.
#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>
#include <vector>

#include "core/distributions/count_table.h"

namespace mcpi {

// The weights are in proportion to the probabilities of the counts from `first` on. Empty if the words reach
// more counts than the guide's entries have bits for.
inline std::vector<u32> make_count_table(u32 first, std::vector<double> weights) {
  constexpr std::size_t kMaxCounts = 16'000;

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
  if (last_words.size() > kMaxCounts) return {};

  const int guide_bits = std::clamp(static_cast<int>(std::bit_width(last_words.size())) + 2, 12, 15);
  const u32 shift = 32 - guide_bits;
  std::vector<u32> table = {shift, lowest_count};
  for (u32 cell = 0, step = 0; cell < 1U << guide_bits; ++cell) {
    const u32 first_word = cell << shift;
    const u32 last_word = first_word + ((1U << shift) - 1);
    while (last_words[step] < first_word) ++step;
    u32 entry = (step << shift) - first_word;
    if (last_words[step] < last_word) {
      entry += last_words[step + 1] < last_word ? kSearchBit : last_word - last_words[step];
    }
    table.push_back(entry);
  }
  table.insert(table.end(), last_words.begin(), last_words.end());
  return table;
}

}  // namespace mcpi
