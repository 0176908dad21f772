// sfc32. Each thread takes one run.
#pragma once

#include "core/samplers/sfc32.h"
#include "gpu/walks/walk.cuh"

namespace mcpi::gpu {

class Sfc32Walk {
 public:
  static_assert(sfc32_run_samples(2) == kThreadPoints);

  using Key = u64;
  using Cursor = Sfc32;
  static constexpr Tuning kTuning{.rate = 12e9, .resident_blocks = 2, .rounded_up = 3};

  static Key key(const Sampling& sampling) { return sampling.seed; }

  // Every run counts alike, and one load of four counts takes less than four additions.
  __device__ Sfc32Walk(Key seed, u64 /*replicate*/) : seed_(seed) {
    __shared__ uint4 counts[kThreads];
    static_assert(4 * kThreads == 2 * kThreadPoints);
    const u32 first = 4 * threadIdx.x;
    counts[threadIdx.x] = {first, first + 1, first + 2, first + 3};
    __syncthreads();
    counts_ = counts;
  }

  __device__ Cursor start(u64 tile) const { return sfc32_for_run(seed_, tile * kThreads + threadIdx.x); }

  template <int kUnroll, class Visit>
  __device__ __forceinline__ void visit_group(Cursor& cursor, u32 group, Visit visit) const {
    const auto next = [&](u32 count) {
      cursor.counter = count;
      return sfc32_next(&cursor);
    };
    // The integer unit sets the pace, so one sum in four goes to the multiplier: gridDim.z is 1.
    const auto next_by_product = [&](u32 count) {
      cursor.a = cursor.a * gridDim.z + count;
      return next(0);
    };
#pragma unroll kUnroll
    for (u32 i = 0; i < kGroupPoints; i += 2) {
      const u32 point = group * kGroupPoints + i;
      const uint4 count = counts_[group * (kGroupPoints / 2) + i / 2];
      const u32 words[] = {next(count.x), next_by_product(count.y), next(count.z), next(count.w)};
      visit(words[0], words[1], threadIdx.x * kThreadPoints + point);
      visit(words[2], words[3], threadIdx.x * kThreadPoints + point + 1);
    }
  }

 private:
  u64 seed_;
  const uint4* counts_;
};

}  // namespace mcpi::gpu
