// Philox4x32-10 (Salmon, Moraes, Dror and Shaw, SC11), and how mcpi lays samples out on its counters.
#pragma once

#include "core/portable.h"

namespace mcpi::philox {

struct Block {
  u32 word[4];
};

inline constexpr int kRounds = 10;
inline constexpr u32 kMultiplier0 = 0xD2511F53;
inline constexpr u32 kMultiplier1 = 0xCD9E8D57;
inline constexpr u32 kKeyStep0 = 0x9E3779B9;
inline constexpr u32 kKeyStep1 = 0xBB67AE85;

MCPI_PORTABLE Block encrypt(Block counter, u64 key) {
  u32 key0 = low_word(key);
  u32 key1 = high_word(key);
  for (int round = 0; round < kRounds; ++round) {
    const u64 product0 = u64{kMultiplier0} * counter.word[0];
    const u64 product1 = u64{kMultiplier1} * counter.word[2];
    counter = {high_word(product1) ^ counter.word[1] ^ key0, low_word(product1),
               high_word(product0) ^ counter.word[3] ^ key1, low_word(product0)};
    key0 += kKeyStep0;
    key1 += kKeyStep1;
  }
  return counter;
}

// A counter is (column, lane, row high, row low). Where a thread keeps its lane and its neighbours share
// the row, the first three rounds leave the inner loop.
MCPI_PORTABLE Block block(u64 seed, u32 column, u32 lane, u64 row) {
  return encrypt({column, lane, high_word(row), low_word(row)}, seed);
}

// Samples take the lanes below kLanes, two samples a block. The other samplers' random bits come from above.
inline constexpr u32 kLanes = 1024;
inline constexpr u32 kRowSamples = 2 * kLanes;
inline constexpr u32 kSfc32KeyLane = kLanes;
inline constexpr u32 kSobolScrambleLane = kLanes + 1;
inline constexpr u32 kLatticeShiftLane = kLanes + 2;

MCPI_PORTABLE u32 coordinate(u64 seed, u64 sample, u32 dimension) {
  const Block words = block(seed, dimension / 2, low_word(sample / 2) % kLanes, sample / kRowSamples);
  return words.word[2 * (sample % 2) + dimension % 2];
}

}  // namespace mcpi::philox
