// The size of a model's tiles, which fix the order of its floating-point sums.
#pragma once

#include <algorithm>
#include <bit>

#include "core/portable.h"
#include "core/precision.h"
#include "model/program.h"

namespace mcpi {

// A power of two. It never depends on the count or the device, so a state can move between them.
inline u64 tile_samples(const model::Program& program, Precision /*precision*/) {
  return std::bit_floor(std::clamp<u64>((u64{1} << 21) / (program.cost + 1), 32, 1 << 14));
}

}  // namespace mcpi
