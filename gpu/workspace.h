// What a slice's kernels may use.
#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>

#include "core/slice.h"

namespace mcpi::gpu {

// A view of one leased stream and its buffers.
struct Workspace {
  static constexpr u32 kMaxBlocks = 2 * kMaxSliceReplicates;
  static constexpr std::size_t kScratchBytes = 1 << 16;

  cudaStream_t stream;
  u64* partial_sums;  // One for each thread block.
  void* scratch;      // For CUB.
  u64* sums;          // One for each replicate, in host memory.
};

}  // namespace mcpi::gpu
