// Scrambles one of Sobol's axes, a direction to a work-item.
#pragma once

#include "core/samplers/sobol.h"
#include "gpu/opencl/device/launch.h"

// The whole work-group calls it together.
MCPI_PORTABLE void scramble_together(const Launch launch, __global const u32* plain_axes, u32 dimension,
                                     __local SobolAxis* axis) {
  const u32 bit = get_local_id(0);
  if (bit < kSobolBits && dimension < launch.dimensions) {
    const Scramble scramble = make_scramble(launch.seed, own_replicate(launch), dimension);
    const u32 plain = ((__global const SobolAxis*)plain_axes)[dimension].direction[bit];
    axis->direction[bit] = scrambled_direction(scramble, plain);
    if (bit == 0) axis->origin = scrambled_origin(scramble);
  }
  barrier(CLK_LOCAL_MEM_FENCE);
}
