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

// A kernel that reads these from its arguments spares two additions a round.
struct RoundKeys {
  u32 word[kRounds][2];
};

MCPI_PORTABLE RoundKeys round_keys(u64 key) {
  RoundKeys keys;
  for (u32 round = 0; round < kRounds; ++round) {
    keys.word[round][0] = low_word(key) + round * kKeyStep0;
    keys.word[round][1] = high_word(key) + round * kKeyStep1;
  }
  return keys;
}

// A kernel may take the rounds in two parts.
template <int kFrom = 0, int kTo = kRounds>
MCPI_PORTABLE Block encrypt(Block counter, const RoundKeys& keys) {
  for (int round = kFrom; round < kTo; ++round) {
    const u64 product0 = u64{kMultiplier0} * counter.word[0];
    const u64 product1 = u64{kMultiplier1} * counter.word[2];
    counter = {high_word(product1) ^ counter.word[1] ^ keys.word[round][0], low_word(product1),
               high_word(product0) ^ counter.word[3] ^ keys.word[round][1], low_word(product0)};
  }
  return counter;
}

MCPI_PORTABLE Block encrypt(Block counter, u64 key) { return encrypt(counter, round_keys(key)); }

// A counter is (column, lane, row high, row low). Where a thread keeps its lane and its neighbours share
// the row, the first three rounds leave the inner loop.
MCPI_PORTABLE Block block(const RoundKeys& keys, u32 column, u32 lane, u64 row) {
  return encrypt({column, lane, high_word(row), low_word(row)}, keys);
}

MCPI_PORTABLE Block block(u64 seed, u32 column, u32 lane, u64 row) {
  return block(round_keys(seed), column, lane, row);
}

// Samples take the lanes below kLanes, two samples a block. The other samplers' random bits come from above.
inline constexpr u32 kLanes = 1024;
inline constexpr u32 kRowSamples = 2 * kLanes;
inline constexpr u32 kSfc32KeyLane = kLanes;
inline constexpr u32 kSobolScrambleLane = kLanes + 1;
inline constexpr u32 kLatticeShiftLane = kLanes + 2;
inline constexpr u32 kPilotSeedLane = kLanes + 3;
inline constexpr u32 kFirstPaddingLane = 1U << 31;  // And all above it.

MCPI_PORTABLE u32 coordinate(u64 seed, u64 sample, u32 dimension) {
  const Block words = block(seed, dimension / 2, low_word(sample / 2) % kLanes, sample / kRowSamples);
  return words.word[2 * (sample % 2) + dimension % 2];
}

}  // namespace mcpi::philox
