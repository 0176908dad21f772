// What a job keeps on the device for all its slices.
#pragma once

#include <vector>

#include "engine/backend.h"
#include "gpu/model/device/launch.h"
#include "gpu/model/memory_pool.h"
#include "gpu/model/shape.h"

namespace mcpi::gpu {

// Those that the job has no use for are null.
struct Inputs {
  std::vector<double> near_values;  // For each launch to carry.
  PoolArray<double> values;
  PoolArray<float> single_values;
  PoolArray<u32> draw_tables;
  PoolArray<MrgJump> jumps;
  PoolArray<SobolAxis> plain_axes;
  PoolArray<u32> lattice_steps;
  PoolArray<int> places;
};

// Waits for the copies.
Inputs upload_inputs(const Problem& problem, const Shape& shape, const MemoryPool& memory);

}  // namespace mcpi::gpu
