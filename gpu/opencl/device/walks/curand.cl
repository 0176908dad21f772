// cuRAND's layout: a block for each point.
#pragma once

#include "core/samplers/curand.h"
#include "gpu/opencl/device/walks/walk.cl"

MCPI_PORTABLE u32 count_in_tile(const Launch launch, __global const u32* table, __local Shared* shared,
                                u64 first) {
  const Stretch own = own_stretch(launch, first);
  u32 hits = 0;
#pragma unroll 4
  for (u32 i = 0; i < own.count; ++i) {
    const PhiloxBlock block = curand_block(philox_keys(launch.seed), own.first + i, 0);
    hits += is_hit(block.word[0], block.word[1]);
  }
  return hits;
}
