// The draws of model/ir/op.h that take more than a function of core/distributions.h.
#pragma once

#include "core/distributions.h"
#include "gpu/model/device/tabulated.cuh"
#include "gpu/model/device/together.cuh"

namespace mcpi::gpu::op {

// As standard_uniform. A word is the low half of a double near 2^20, which spares a slow conversion.
__device__ __forceinline__ Real draw_uniform(u32 word) {
  if constexpr (numeric::kIsDouble<Real>) {
    return numeric::from_bits(numeric::to_bits(0x1p20) | word) - (0x1p20 - 0x1p-33);
  } else {
    return standard_uniform<Real>(word);
  }
}

MCPI_COSTLY Real draw_exponential(u32 word) { return standard_exponential<Real>(word); }

template <class Entry>
MCPI_COSTLY Real draw_normal(const Entry* table, u32 word) {
  return quick_normal(table, word);
}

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

__device__ __forceinline__ Real draw_integer(double count, u32 word) {
  return static_cast<Real>(floor(count * standard_uniform<double>(word)));
}

// Templates, so that only the programs that use them pay to compile them.
template <class T>
__device__ __noinline__ T draw_poisson(T mean, u32 word) {
  return poisson(mean, word);
}

template <class T>
struct FixedPoisson {
  __device__ __forceinline__ static Quick<T> quick(PoissonTable table, double /*mean*/, u32 word) {
    const Quick<u32> count = table.guess(word);
    return {static_cast<T>(count.value), count.valid};
  }

  __device__ static T slow(PoissonTable table, double mean, u32 word) {
    return static_cast<T>(table.blank() ? draw_poisson(mean, word) : table.count(word));
  }
};

}  // namespace mcpi::gpu::op
