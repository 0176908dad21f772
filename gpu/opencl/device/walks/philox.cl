// Philox, without its first three rounds in the loop, as gpu/walks/philox.cuh explains.
#pragma once

#include "core/samplers/philox.h"
#include "gpu/hit_filter.h"
#include "gpu/opencl/device/walks/walk.cl"

enum {
  kEarlyRounds = 3,
  kItemLanes = 4,
  kTileRows = kPiStretch / (2 * kItemLanes),
  kGroupRows = kMostScores / (2 * kItemLanes)
};

MCPI_PORTABLE PhiloxBlock after_early_rounds(const PhiloxKeys keys, u32 lane, u64 first_row, u32 row) {
  // Tiles are aligned, so the row's low word does not carry within one.
  return philox_rounds((PhiloxBlock){{0, lane, high_word(first_row), low_word(first_row) + row}}, keys, 0,
                       kEarlyRounds);
}

MCPI_PORTABLE u32 count_exactly(const Launch launch, u64 first) {
  u32 hits = 0;
#pragma unroll 1
  for (u32 i = 0; i < kGroupRows * kItemLanes; ++i) {
    const u64 point = first + 2 * (i * kMostItems + get_local_id(0));
    if (point + 1 < launch.begin || point >= launch.end) continue;
    const PhiloxBlock block = philox_pair(philox_keys(launch.seed), point, 0);
    hits += point >= launch.begin && is_hit(block.word[0], block.word[1]);
    hits += point + 1 < launch.end && is_hit(block.word[2], block.word[3]);
  }
  return hits;
}

MCPI_PORTABLE u32 count_in_tile(const Launch launch, __global const u32* table, __local Shared* shared,
                                u64 first) {
  const PhiloxKeys keys = philox_keys(launch.seed);
  const u64 first_row = first / kPhiloxRowSamples;
  const PhiloxBlock corner = after_early_rounds(keys, 0, first_row, 0);
  PhiloxBlock lanes[kItemLanes];
  MCPI_UNROLL
  for (u32 i = 0; i < kItemLanes; ++i) {
    lanes[i] = after_early_rounds(keys, get_local_id(0) + i * kMostItems, first_row, 0);
    lanes[i].word[0] ^= corner.word[0];
    lanes[i].word[2] ^= corner.word[2];
  }

  const bool whole = first >= launch.begin && first + kPiTile <= launch.end;
  u32 hits = 0;
#pragma unroll 1
  for (u32 row = 0; row < kTileRows; row += kGroupRows) {
    float scores = 0;
    MCPI_UNROLL
    for (u32 j = 0; j < kGroupRows; ++j) {
      const PhiloxBlock across = after_early_rounds(keys, 0, first_row, row + j);
      MCPI_UNROLL
      for (u32 i = 0; i < kItemLanes; ++i) {
        const u32* lane = lanes[i].word;
        const PhiloxBlock early = {
            {lane[0] ^ across.word[0], lane[1], lane[2] ^ across.word[2], across.word[3]}};
        const PhiloxBlock block = philox_rounds(early, keys, kEarlyRounds, kPhiloxRounds);
        scores += hit_score(block.word[0], block.word[1]);
        scores += hit_score(block.word[2], block.word[3]);
      }
    }
    hits += whole && is_sure(scores) ? (u32)scores : count_exactly(launch, first + row * kPhiloxRowSamples);
  }
  return hits;
}
