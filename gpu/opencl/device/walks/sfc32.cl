// sfc32. A work-item's stretch lies in one run.
#pragma once

#include "core/samplers/sfc32.h"
#include "gpu/opencl/device/walks/walk.cl"

MCPI_PORTABLE u32 count_in_tile(const Launch launch, __global const u32* table, __local Shared* shared,
                                u64 first) {
  const Stretch own = own_stretch(launch, first);
  if (own.count == 0) return 0;
  Sfc32 generator = sfc32_for_run(launch.seed, own.first / kPiStretch);
  for (u32 words = 2 * (low_word(own.first) % kPiStretch); words > 0; --words) sfc32_next(&generator);
  u32 hits = 0;
#pragma unroll 8
  for (u32 i = 0; i < own.count; ++i) {
    const u32 x = sfc32_next(&generator);
    hits += is_hit(x, sfc32_next(&generator));
  }
  return hits;
}
