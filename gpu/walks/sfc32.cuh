// sfc32. Each thread takes one run.
#pragma once

#include "core/samplers/sfc32.h"
#include "gpu/walks/walk.cuh"

namespace mcpi::gpu {

class Sfc32Walk {
 public:
  static_assert(sfc32::run_samples(2) == kThreadPoints);

  using Key = u64;
  using Cursor = sfc32::Generator;
  static constexpr Tuning kTuning{.rate = 11e9, .resident_blocks = kFullOccupancy, .integer_bound = true};

  static Key key(const Sampling& sampling) { return sampling.seed; }

  __device__ Sfc32Walk(Key seed, u64 /*replicate*/) : seed_(seed) {}

  __device__ Cursor start(u64 tile) const { return sfc32::for_run(seed_, tile * kThreads + threadIdx.x); }

  template <int kUnroll, class Visit>
  __device__ __forceinline__ void visit_group(Cursor& cursor, u32 group, Visit visit) const {
    visit_draws<kUnroll>(cursor, group, visit);
  }

 private:
  u64 seed_;
};

}  // namespace mcpi::gpu
