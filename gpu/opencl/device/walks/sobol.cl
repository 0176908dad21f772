// Sobol points by Gray code: one xor for each coordinate.
#pragma once

#include "gpu/opencl/device/scramble.cl"

#define MCPI_WALK_SHARES
MCPI_STRUCT(Shared) { SobolAxis x, y; };

MCPI_PORTABLE void start_walk(const Launch launch, __global const u32* table, __local Shared* shared) {
  scramble_together(launch, table, 0, &shared->x);
  scramble_together(launch, table, 1, &shared->y);
}

#include "gpu/opencl/device/walks/walk.cl"

MCPI_PORTABLE u32 count_in_tile(const Launch launch, __global const u32* table, __local Shared* shared,
                                u64 first) {
  const Stretch own = own_stretch(launch, first);
  if (own.count == 0) return 0;
  u32 point = low_word(own.first);
  u32 x = sobol_at(shared->x, point);
  u32 y = sobol_at(shared->y, point);
  u32 hits = 0;
#pragma unroll 8
  for (u32 i = 0; i < own.count; ++i) {
    hits += is_hit(x, y);
    ++point;
    const u32 bit = popcount(~point & (point - 1)) % kSobolBits;  // Its trailing zeros.
    x ^= shared->x.direction[bit];
    y ^= shared->y.direction[bit];
  }
  return hits;
}
