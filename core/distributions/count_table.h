// Looks up the quantiles of a distribution of counts.
#pragma once

#include "core/numeric.h"

MCPI_BEGIN(mcpi)

// A guide table after Chen and Asau (1974). It is one array, so that it is easy to copy
// to a device: two header words, the guide, and for each count from the lowest the last word that gives it.
//
// The guide has an entry for each cell of words with the same top bits. A word plus its entry has, in those
// bits, the count less the lowest: the sum carries where the count steps up. In the rare cell with several
// steps, the sum has its sign bit set, and gives the place to start a search.
MCPI_STRUCT(CountTable) {
  u32 shift;  // Leaves the bits of a word that index the guide.
  u32 lowest;
  MCPI_GLOBAL const u32* guide;
};

MCPI_CONSTANT u32 kCountHeaderWords = 2;
MCPI_CONSTANT u32 kSearchBit = 0x80000000;
MCPI_CONSTANT u32 kBlankShift = 31;  // No real guide is so short.

// The words come from make_count_table, or are blank_poisson_table.
MCPI_PORTABLE CountTable count_table(MCPI_GLOBAL const u32* words) {
  const CountTable table = {load_word(words), load_word(words + 1), words + kCountHeaderWords};
  return table;
}

MCPI_STRUCT(CountGuess) {
  u32 value;
  bool valid;
};

MCPI_PORTABLE CountGuess guess_count(CountTable table, u32 word) {
  const u32 sum = word + load_word(table.guide + (word >> table.shift));
  // No count comes that near the sign bit, a test of which nvcc makes far longer.
  const CountGuess guess = {table.lowest + (sum >> table.shift), sum < kSearchBit - 1};
  return guess;
}

MCPI_PORTABLE u32 look_up_count(CountTable table, u32 word) {
  const CountGuess guess = guess_count(table, word);
  if (guess.valid) return guess.value;
  MCPI_GLOBAL const u32* last_words = table.guide + (~0U >> table.shift) + 1;
  u32 step = guess.value - table.lowest - (kSearchBit >> table.shift);
  while (word > last_words[step]) ++step;
  return table.lowest + step;
}

MCPI_END
