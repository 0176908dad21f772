// Pi's kernels on the GPU.
#pragma once

#include <functional>

#include "core/sampler.h"
#include "core/slice.h"
#include "gpu/workspace.h"

namespace mcpi::gpu {

struct HitCounter {
  // Queues the kernel that leaves the hits of each replicate in `Workspace::sums`.
  std::function<cudaError_t(const Slice&, const Workspace&)> launch;
  double nominal_rate;
};

HitCounter make_hit_counter(const Sampling& sampling, int multiprocessors);

}  // namespace mcpi::gpu
