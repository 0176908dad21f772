// A block holds four coordinates of one sample.
#pragma once

#include "core/samplers/curand.h"

enum { kFirstInBlock = 0 };

MCPI_PORTABLE void own_words(const Launch launch, const Inputs inputs, u64 point, u32 dimension, u32* words) {
}

MCPI_COSTLY PhiloxBlock make_block(u64 seed, u64 replicate, u64 point, u32 column) {
  return curand_block(philox_keys(seed), point, column);
}

#include "gpu/opencl/device/points/in_fours.cl"
