// MRG31k3p. Each work-item jumps ahead to its own stretch of the stream.
#pragma once

#include "gpu/opencl/device/walks/walk.cl"

MCPI_PORTABLE u32 count_in_tile(const Launch launch, __global const u32* table, __local Shared* shared,
                                u64 first) {
  const Stretch own = own_stretch(launch, first);
  if (own.count == 0) return 0;
  Mrg generator = mrg_skip(launch.generator, 2 * (own.first - launch.begin), (__global const MrgJump*)table);
  u32 hits = 0;
#pragma unroll 3
  for (u32 i = 0; i < own.count; ++i) {
    const u32 x = mrg_next(&generator);
    hits += is_hit(x, mrg_next(&generator));
  }
  return hits;
}
