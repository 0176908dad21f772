// The kernels that randomize a quasi-random sampler for each replicate, before a model's own.
#pragma once

#include "core/samplers/lattice.h"
#include "gpu/opencl/device/scramble.cl"

// The grid is dimensions by as many work-groups as share each table.
MCPI_KERNEL(kMostItems) scramble_axes(const Launch launch, MCPI_READ(u32) plain_axes, __global u32* tables) {
  const u32 dimension = get_group_id(0);
  __local SobolAxis shared;
  scramble_together(launch, plain_axes, dimension, &shared);
  if (dimension >= launch.dimensions) return;

  const SobolAxis axis = shared;
  const u32 each = sobol_words(launch.begin, launch.end);
  const u32 first = low_word(launch.begin / kSobolHeadPoints);
  tables += (get_group_id(2) * launch.dimensions + dimension) * each;
  for (u32 i = get_group_id(1) * kMostItems + get_local_id(0); i < each;
       i += get_num_groups(1) * kMostItems) {
    const bool in_head = i < kSobolHeadPoints;
    tables[i] = sobol_at(axis, in_head ? i : (first + i - kSobolHeadPoints) * kSobolHeadPoints) ^
                (in_head ? axis.origin : 0);
  }
}

MCPI_KERNEL(kModelItems) shift_axes(const Launch launch, MCPI_READ(u32) steps, __global LatticeAxis* axes) {
  const u32 dimension = get_global_id(0);
  if (dimension >= launch.dimensions) return;
  axes[get_group_id(2) * launch.dimensions + dimension] =
      lattice_axis(launch.seed, own_replicate(launch), dimension, steps[dimension]);
}
