// Philox4x32-10 (Salmon, Moraes, Dror and Shaw, SC11), and how mcpi lays samples out on its counters.
#pragma once

#include "core/portable.h"

MCPI_BEGIN(mcpi)

MCPI_STRUCT(PhiloxBlock) { u32 word[4]; };

MCPI_SIZE(kPhiloxRounds, 10);
MCPI_CONSTANT u32 kPhiloxMultiplier0 = 0xD2511F53;
MCPI_CONSTANT u32 kPhiloxMultiplier1 = 0xCD9E8D57;
MCPI_CONSTANT u32 kPhiloxKeyStep0 = 0x9E3779B9;
MCPI_CONSTANT u32 kPhiloxKeyStep1 = 0xBB67AE85;

// Those of each round. A kernel that reads them from its arguments spares two additions a round.
MCPI_STRUCT(PhiloxKeys) { u32 word[kPhiloxRounds][2]; };

MCPI_PORTABLE PhiloxKeys philox_keys(u64 seed) {
  PhiloxKeys keys;
  MCPI_UNROLL
  for (u32 round = 0; round < kPhiloxRounds; ++round) {
    keys.word[round][0] = low_word(seed) + round * kPhiloxKeyStep0;
    keys.word[round][1] = high_word(seed) + round * kPhiloxKeyStep1;
  }
  return keys;
}

// A kernel may take the rounds in two parts.
MCPI_PORTABLE PhiloxBlock philox_rounds(PhiloxBlock counter, MCPI_IN(PhiloxKeys) keys, int from, int to) {
  MCPI_UNROLL
  for (int round = from; round < to; ++round) {
    const u64 product0 = (u64)kPhiloxMultiplier0 * counter.word[0];
    const u64 product1 = (u64)kPhiloxMultiplier1 * counter.word[2];
    const PhiloxBlock next = {
        {high_word(product1) ^ counter.word[1] ^ keys.word[round][0], low_word(product1),
         high_word(product0) ^ counter.word[3] ^ keys.word[round][1], low_word(product0)}};
    counter = next;
  }
  return counter;
}

MCPI_PORTABLE PhiloxBlock philox(PhiloxBlock counter, MCPI_IN(PhiloxKeys) keys) {
  return philox_rounds(counter, keys, 0, kPhiloxRounds);
}

// Where a thread keeps its lane and its neighbours share the row, the first three rounds leave the inner
// loop.
MCPI_PORTABLE PhiloxBlock philox_block(MCPI_IN(PhiloxKeys) keys, u32 column, u32 lane, u64 row) {
  const PhiloxBlock counter = {{column, lane, high_word(row), low_word(row)}};
  return philox(counter, keys);
}

// Samples take the lanes below kPhiloxLanes, two samples a block. The other samplers' random bits come from
// above.
MCPI_CONSTANT u32 kPhiloxLanes = 1024;
MCPI_CONSTANT u32 kPhiloxRowSamples = 2048;
MCPI_CONSTANT u32 kSfc32KeyLane = 1024;
MCPI_CONSTANT u32 kSobolScrambleLane = 1025;
MCPI_CONSTANT u32 kLatticeShiftLane = 1026;
MCPI_CONSTANT u32 kPilotSeedLane = 1027;
MCPI_CONSTANT u32 kFirstPaddingLane = 1U << 31;  // And all above it.

#ifdef __cplusplus
static_assert(kPhiloxRowSamples == 2 * kPhiloxLanes && kSfc32KeyLane == kPhiloxLanes);
#endif

// Coordinates `2 * column` and the next, of an even sample and then of the one after it.
MCPI_PORTABLE PhiloxBlock philox_pair(MCPI_IN(PhiloxKeys) keys, u64 sample, u32 column) {
  return philox_block(keys, column, low_word(sample / 2) % kPhiloxLanes, sample / kPhiloxRowSamples);
}

MCPI_PORTABLE u32 philox_coordinate(u64 seed, u64 sample, u32 dimension) {
  const PhiloxBlock words = philox_pair(philox_keys(seed), sample, dimension / 2);
  return words.word[2 * (sample % 2) + dimension % 2];
}

MCPI_END
