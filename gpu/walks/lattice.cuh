// Lattice points: one addition for each coordinate.
#pragma once

#include "core/samplers/lattice.h"
#include "gpu/walks/walk.cuh"

namespace mcpi::gpu {

// A thread's points are a shifted lattice of their own. Taken in that lattice's natural order, which is the
// bit reversal of the index, each step adds a constant.
class LatticeWalk {
 public:
  struct Key {
    u64 seed;
    u32 step[2];
  };
  using Cursor = uint2;
  static constexpr Tuning kTuning{.rate = 25e9, .resident_blocks = 4, .rounded_up = 2};

  static Key key(const Sampling& sampling) {
    return {sampling.seed, {sampling.lattice_vector()[0], sampling.lattice_vector()[1]}};
  }

  __device__ LatticeWalk(const Key& key, u64 replicate)
      : x_(lattice_axis(key.seed, replicate, 0, key.step[0])),
        y_(lattice_axis(key.seed, replicate, 1, key.step[1])) {}

  __device__ Cursor start(u64 tile) const {
    const u32 point = low_word(tile) * kTileSamples + threadIdx.x * kThreadPoints;
    return {lattice_at(x_, point), lattice_at(y_, point)};
  }

  template <int kUnroll, class Visit>
  __device__ __forceinline__ void visit_group(Cursor& cursor, u32 group, Visit visit) const {
    constexpr u32 kSpacing = (u64{1} << 32) / kThreadPoints;
#pragma unroll kUnroll
    for (u32 i = 0; i < kGroupPoints; ++i) {
      visit(cursor.x, cursor.y,
            threadIdx.x * kThreadPoints + reverse_bits((group * kGroupPoints + i) * kSpacing));
      cursor.x += x_.step * kSpacing;
      cursor.y += y_.step * kSpacing;
    }
  }

 private:
  LatticeAxis x_, y_;
};

}  // namespace mcpi::gpu
