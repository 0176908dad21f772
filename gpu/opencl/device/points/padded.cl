// A quasi-random sampler's `own_words`, and then padding.
#pragma once

#include "core/samplers/padding.h"

enum { kFirstInBlock = kOwnDimension };

// Never inlined, or each draw would double in length.
MCPI_PORTABLE_LONG PhiloxBlock make_block(u64 seed, u64 replicate, u64 point, u32 column) {
  return padding_block(philox_keys(seed), replicate, low_word(point), column);
}

#include "gpu/opencl/device/points/in_fours.cl"
