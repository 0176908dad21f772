// Sobol points, from the tables that launch.h describes.
#pragma once

MCPI_PORTABLE void own_words(const Launch launch, const Inputs inputs, u64 point, u32 dimension, u32* words) {
  const u32 each = sobol_words(launch.begin, launch.end);
  __global const u32* table = inputs.sampler + ((u32)get_group_id(2) * kOwnDimension + dimension) * each;
  const u32 move =
      table[kSobolHeadPoints + low_word(point / kSobolHeadPoints - launch.begin / kSobolHeadPoints)];
  __global const u32* head = table + low_word(point) % kSobolHeadPoints;
#if MCPI_WIDTH == 1
  words[0] = *head ^ move;
#else
  MCPI_VECTOR(vstore, MCPI_WIDTH)(*(__global const MCPI_VECTOR(uint, MCPI_WIDTH)*)head ^ move, 0, words);
#endif
}

#include "gpu/opencl/device/points/padded.cl"
