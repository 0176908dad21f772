// A lattice's points, from axes by replicate and dimension.
#pragma once

#include "core/samplers/lattice.h"

MCPI_PORTABLE void own_words(const Launch launch, const Inputs inputs, u64 point, u32 dimension, u32* words) {
  const LatticeAxis axis =
      ((__global const LatticeAxis*)inputs.sampler)[get_group_id(2) * kOwnDimension + dimension];
  MCPI_UNROLL
  for (int i = 0; i < kWidth; ++i) words[i] = tent(lattice_at(axis, low_word(point) + i));
}

#include "gpu/opencl/device/points/padded.cl"
