// Looks up the quantiles of a distribution of counts.
#pragma once

#include "core/numeric.h"

namespace mcpi {

// A guide table after Chen and Asau (1974). It is one array, so that it is easy to copy
// to a device: two header words, the guide, and for each count from the lowest the last word that gives it.
//
// The guide has an entry for each cell of words with the same top bits. A word plus its entry has, in those
// bits, the count less the lowest: the sum carries where the count steps up. In the rare cell with several
// steps, the sum has its sign bit set, and gives the place to start a search.
class CountTable {
 public:
  static constexpr u32 kHeaderWords = 2;
  static constexpr u32 kSearch = 0x80000000;
  static constexpr u32 kBlankShift = 31;  // No real guide is so short.

  // The words come from make_count_table, or are blank_poisson_table.
  MCPI_PORTABLE explicit CountTable(const u32* words)
      : shift_(numeric::load(words)), lowest_(numeric::load(words + 1)), guide_(words + kHeaderWords) {}

  MCPI_PORTABLE bool blank() const { return shift_ == kBlankShift; }

  // For a guess in SIMD.
  MCPI_PORTABLE u32 shift() const { return shift_; }
  MCPI_PORTABLE u32 lowest() const { return lowest_; }
  MCPI_PORTABLE const u32* guide() const { return guide_; }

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
