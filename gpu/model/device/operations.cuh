// How a CUDA kernel reads its values and keeps its tables.
//
// The generated source defines Real, kDimension, kOwnDimension, kWidth, kLeafLanes, kBlockWarps and kMayLeave
// before it includes any file of this folder.
#pragma once

#include "gpu/model/device/launch.h"
#include "gpu/model/device/scalar.h"

namespace mcpi::gpu::op {

template <class T>
__device__ __forceinline__ T near_value(const ModelLaunch& launch, u32 position) {
  if constexpr (numeric::kIsDouble<T>) {
    return launch.near_values[position];
  } else {
    return launch.near_single_values[position];
  }
}

template <class T>
__device__ __forceinline__ T value(const ModelLaunch& launch, u32 position) {
  if constexpr (numeric::kIsDouble<T>) {
    return __ldg(launch.values + position);
  } else {
    return __ldg(launch.single_values + position);
  }
}

// A writable table, for each of the kWidth samples that a thread evaluates together. Its cells are those from
// kOffset of the kAllCells that each sample has in `ModelLaunch::cells`.
template <int kOffset, int kAllCells>
struct MemoryTable {
  Real* cells;

  __device__ explicit MemoryTable(const ModelLaunch& launch) {
    const u64 block = blockIdx.y * gridDim.x + blockIdx.x;
    cells = static_cast<Real*>(launch.cells) + (block * kAllCells + kOffset) * kWidth * kWarp + threadIdx.x;
  }

  __device__ Real& at(u32 cell, int sample) { return cells[(cell * kWidth + sample) * kWarp]; }
};

}  // namespace mcpi::gpu::op
