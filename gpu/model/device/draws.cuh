// The draws of model/ir/op.h that take more than a function of core/distributions.h.
#pragma once

#include "core/distributions.h"
#include "gpu/model/device/tabulated.cuh"
#include "gpu/model/device/together.cuh"

namespace mcpi::gpu::op {

MCPI_COSTLY Real draw_exponential(u32 word) { return standard_exponential<Real>(word); }

template <class Entry>
MCPI_COSTLY Real draw_normal(const Entry* table, u32 word) {
  return quick_normal(table, word);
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
