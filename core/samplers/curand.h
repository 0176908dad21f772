// The words of cuRAND's curandStatePhilox4_32_10_t. Sample i is its subsequence i.
#pragma once

#include "core/portable.h"
#include "core/samplers/philox.h"

namespace mcpi::curand {

inline constexpr u32 kBlockWords = 4;

// Coordinates `kBlockWords * column` and the next three.
MCPI_PORTABLE philox::Block block(const philox::RoundKeys& keys, u64 sample, u32 column) {
  return philox::encrypt({column, 0, low_word(sample), high_word(sample)}, keys);
}

}  // namespace mcpi::curand
