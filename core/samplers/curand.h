// The words of cuRAND's curandStatePhilox4_32_10_t. Sample i is its subsequence i.
#pragma once

#include "core/portable.h"
#include "core/samplers/philox.h"

MCPI_BEGIN(mcpi)

MCPI_CONSTANT u32 kCurandBlockWords = 4;

// Coordinates `kCurandBlockWords * column` and the next three.
MCPI_PORTABLE PhiloxBlock curand_block(MCPI_IN(PhiloxKeys) keys, u64 sample, u32 column) {
  const PhiloxBlock counter = {{column, 0, low_word(sample), high_word(sample)}};
  return philox(counter, keys);
}

MCPI_END
