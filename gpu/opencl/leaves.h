// Turns the sums of a launch's leaves into moments. A leaf is a tile, or as much of the last as there is.
#pragma once

#include <span>
#include <vector>

#include "engine/backend.h"
#include "gpu/model/batches.h"
#include "gpu/opencl/device/launch.h"

namespace mcpi::gpu::opencl {

// Of one replicate of a batch. Both go by leaf first.
struct Leaves {
  std::span<const LeafSums<double>> sums;
  std::span<const double> products;
};

void add_blocks(const ModelProblem& problem, const Batch& batch, Leaves leaves, Tally& tally);

// `sums` go by leaf and result.
void add_extremes(std::span<const LeafSums<double>> sums, std::span<Extremes> by_result);

LeafSums<double> widened(const LeafSums<float>& sums);

}  // namespace mcpi::gpu::opencl
