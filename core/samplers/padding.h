// A model's coordinates past the dimensions that a quasi-random sampler has. They are independent between
// points, replicates and seeds, so each replicate's mean stays unbiased (Spanier, 1995).
#pragma once

#include "core/portable.h"
#include "core/samplers/philox.h"

MCPI_BEGIN(mcpi)

MCPI_CONSTANT u32 kPaddingBlockWords = 4;

// Coordinates `kPaddingBlockWords * column` and the next three, counted from the model's first.
MCPI_PORTABLE PhiloxBlock padding_block(MCPI_IN(PhiloxKeys) keys, u64 replicate, u32 point, u32 column) {
  return philox_block(keys, point, kFirstPaddingLane + column, replicate);
}

MCPI_PORTABLE u32 padding_coordinate(u64 seed, u64 replicate, u32 point, u32 dimension) {
  const PhiloxBlock words =
      padding_block(philox_keys(seed), replicate, point, dimension / kPaddingBlockWords);
  return words.word[dimension % kPaddingBlockWords];
}

MCPI_END
