// A shifted lattice.
#pragma once

#include "core/samplers/lattice.h"
#include "gpu/opencl/device/walks/walk.cl"

MCPI_PORTABLE u32 count_in_tile(const Launch launch, __global const u32* table, __local Shared* shared,
                                u64 first) {
  const Stretch own = own_stretch(launch, first);
  const LatticeAxis x = lattice_axis(launch.seed, own_replicate(launch), 0, table[0]);
  const LatticeAxis y = lattice_axis(launch.seed, own_replicate(launch), 1, table[1]);
  u32 hits = 0;
#pragma unroll 8
  for (u32 i = 0; i < own.count; ++i)
    hits += is_hit(lattice_at(x, low_word(own.first) + i), lattice_at(y, low_word(own.first) + i));
  return hits;
}
