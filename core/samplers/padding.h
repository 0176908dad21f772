// A model's coordinates past the dimensions that a quasi-random sampler has. They are independent between
// points, replicates and seeds, so each replicate's mean stays unbiased (Spanier, 1995).
#pragma once

#include "core/portable.h"
#include "core/samplers/philox.h"

namespace mcpi::padding {

inline constexpr u32 kBlockWords = 4;

// Coordinates `kBlockWords * column` and the next three, counted from the model's first.
MCPI_PORTABLE philox::Block block(const philox::RoundKeys& keys, u64 replicate, u32 point, u32 column) {
  return philox::block(keys, point, philox::kFirstPaddingLane + column, replicate);
}

MCPI_PORTABLE u32 coordinate(u64 seed, u64 replicate, u32 point, u32 dimension) {
  return block(philox::round_keys(seed), replicate, point, dimension / kBlockWords)
      .word[dimension % kBlockWords];
}

}  // namespace mcpi::padding
