// Words on which to try a distribution.
#pragma once

#include <random>
#include <vector>

#include "core/portable.h"

namespace mcpi::test {

inline constexpr u32 kMiddleWord = u32{1} << 31;

// Words at every distance from both ends and from the middle.
inline std::vector<u32> telling_words(int per_octave) {
  std::mt19937 random(1);
  std::vector<u32> words;
  for (int shift = 1; shift <= 32; ++shift) {
    for (int i = 0; i < per_octave; ++i) {
      const u32 distance = low_word(u64{random()} >> shift);
      words.insert(words.end(), {distance, ~distance, kMiddleWord + distance, ~(kMiddleWord + distance)});
    }
  }
  return words;
}

}  // namespace mcpi::test
