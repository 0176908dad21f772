// What a slice's kernels may use.
#pragma once

#include <cuda_runtime_api.h>

#include "core/slice.h"

namespace mcpi::gpu {

// In the types that CUDA's atomic operations take.
struct RunningSum {
  unsigned long long hits;
  unsigned blocks;
};

// A view of one leased stream and its buffers, which have an element for each replicate.
struct Workspace {
  cudaStream_t stream;
  RunningSum* running;  // Zero between launches.
  u64* sums;            // In host memory.
};

}  // namespace mcpi::gpu
