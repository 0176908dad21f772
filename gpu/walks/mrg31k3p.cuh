// MRG31k3p. Each thread jumps ahead to its own stretch of the stream.
#pragma once

#include <algorithm>

#include "core/samplers/mrg31k3p.h"
#include "gpu/walks/walk.cuh"

namespace mcpi::gpu {

class Mrg31k3pWalk {
 public:
  static constexpr int kStretchDrawsLog2 = 10;
  static_assert(1 << kStretchDrawsLog2 == 2 * kThreadPoints);

  struct Key {
    Mrg stream;
    MrgJump stretches[52];  // Entry k jumps 2^k stretches, which reaches 2^61 samples.
  };
  using Cursor = Mrg;
  static constexpr Tuning kTuning{.rate = 2e9, .resident_blocks = 4, .rounded_up = 1};

  static Key key(const Sampling& sampling) {
    Key key{mrg_stream(sampling.seed)};
    std::copy_n(mrg_jumps() + kStretchDrawsLog2, std::size(key.stretches), key.stretches);
    return key;
  }

  __device__ Mrg31k3pWalk(const Key& key, u64 /*replicate*/) : key_(key) {}

  __device__ Cursor start(u64 tile) const {
    return mrg_skip(key_.stream, tile * kThreads + threadIdx.x, key_.stretches);
  }

  template <int kUnroll, class Visit>
  __device__ __forceinline__ void visit_group(Cursor& cursor, u32 group, Visit visit) const {
#pragma unroll(kUnroll < 8 ? kUnroll : 8)  // A step is long enough already.
    for (u32 i = 0; i < kGroupPoints; ++i) {
      const u32 x = mrg_next(&cursor);
      const u32 y = mrg_next(&cursor);
      visit(x, y, threadIdx.x * kThreadPoints + group * kGroupPoints + i);
    }
  }

 private:
  const Key& key_;
};

}  // namespace mcpi::gpu
