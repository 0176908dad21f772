// Pi's kernels on the GPU.
#pragma once

#include <functional>

#include "core/sampler.h"
#include "core/slice.h"
#include "gpu/workspace.h"

namespace mcpi::gpu {

struct HitCounter {
  // Queues the kernels that leave the hits of each replicate in `Workspace::sums`.
  std::function<cudaError_t(const Slice&, const Workspace&)> launch;
  double nominal_rate;
};

HitCounter make_hit_counter(const Sampling& sampling, int multiprocessors);

// Queues the device reduction: `Workspace::sums[r]` becomes the sum of row r of the partial sums.
cudaError_t sum_rows(const Workspace& workspace, u32 rows, u32 columns);

}  // namespace mcpi::gpu
