// cuRAND's own device API, called as a hand-written kernel would call it.
#pragma once

#include <curand_kernel.h>

#include "gpu/walks/walk.cuh"

namespace mcpi::gpu {

class CurandWalk {
 public:
  using Key = u64;
  using Cursor = u64;  // The tile's first sample.
  static constexpr Tuning kTuning{.rate = 2e9, .resident_blocks = 4, .rounded_up = 1};

  static Key key(const Sampling& sampling) { return sampling.seed; }

  __device__ CurandWalk(Key seed, u64 /*replicate*/) : seed_(seed) {}

  __device__ Cursor start(u64 tile) const { return tile * kTileSamples; }

  template <int kUnroll, class Visit>
  __device__ __forceinline__ void visit_group(Cursor first, u32 group, Visit visit) const {
#pragma unroll kUnroll
    for (u32 i = 0; i < kGroupPoints; ++i) {
      const u32 offset = threadIdx.x * kThreadPoints + group * kGroupPoints + i;
      curandStatePhilox4_32_10_t state;
      curand_init(seed_, first + offset, 0, &state);
      const u32 x = ::curand(&state);
      visit(x, ::curand(&state), offset);
    }
  }

 private:
  u64 seed_;
};

}  // namespace mcpi::gpu
