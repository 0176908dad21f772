// What pi's walks share. See count_hits.cl.
#pragma once

#include "core/hit_test.h"
#include "gpu/opencl/device/launch.h"

#ifndef MCPI_WALK_SHARES
typedef u32 Shared;
MCPI_PORTABLE void start_walk(const Launch launch, __global const u32* table, __local Shared* shared) {}
#endif

// A work-item's own consecutive points in a tile, as far as the launch has them.
MCPI_STRUCT(Stretch) {
  u64 first;
  u32 count;
};

MCPI_PORTABLE Stretch own_stretch(const Launch launch, u64 first_of_tile) {
  const u64 start = first_of_tile + get_local_id(0) * kPiStretch;
  const u64 first = clamp(start, launch.begin, launch.end);
  const Stretch stretch = {first, low_word(clamp(start + kPiStretch, launch.begin, launch.end) - first)};
  return stretch;
}
