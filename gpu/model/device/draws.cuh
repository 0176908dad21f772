// The draws that CUDA takes from tables.
#pragma once

#include "gpu/model/device/tabulated.cuh"

namespace mcpi::gpu {

MCPI_COSTLY Real draw_normal(const NormalNode* nodes, u32 word) { return normal_from_nodes(nodes, word); }
MCPI_COSTLY Real draw_normal(const NormalLine* lines, u32 word) { return normal_from_lines(lines, word); }

// A thread block's copies of the cubics, as one of its lanes reads them.
class SharedCubics {
 public:
  // The whole block makes it together.
  __device__ __forceinline__ explicit SharedCubics(const NormalCubic* cubics) {
    __shared__ NormalCubic copies[NormalCubic::kCount * NormalCubic::kCopies];
    for (u32 i = threadIdx.y * kWarp + threadIdx.x; i < NormalCubic::kCount * NormalCubic::kCopies;
         i += kBlockWarps * kWarp)
      copies[i] = cubics[i / NormalCubic::kCopies];
    __syncthreads();
    own_ = reinterpret_cast<const char*>(copies + threadIdx.x % NormalCubic::kCopies);
  }

  __device__ __forceinline__ NormalCubic operator()(u32 key) const {
    constexpr u32 kPerByte = NormalCubic::kSpacing / (NormalCubic::kCopies * sizeof(NormalCubic));
    return *reinterpret_cast<const NormalCubic*>(own_ + key / kPerByte);
  }

 private:
  const char* own_;
};

__device__ __forceinline__ float draw_normal(SharedCubics cubics, u32 word) {
  return cubic_normal(word, cubics);
}

}  // namespace mcpi::gpu
