// Sobol points by Gray code: one xor for each coordinate.
#pragma once

#include "core/samplers/sobol.h"
#include "gpu/walks/walk.cuh"

namespace mcpi::gpu {

class SobolWalk {
 public:
  struct Key {
    u64 seed;
    SobolAxis plain[2];
  };
  using Cursor = uint2;
  static constexpr Tuning kTuning{.rate = 25e9, .resident_blocks = 1, .rounded_up = 0};

  static Key key(const Sampling& sampling) { return {sampling.seed, {plain_axis(0), plain_axis(1)}}; }

  // Two warps scramble the replicate's directions, one each, for the whole thread block.
  __device__ SobolWalk(const Key& key, u64 replicate) {
    __shared__ SobolAxis axes[2];
    if (threadIdx.x < 2 * kSobolBits) {
      const u32 dimension = threadIdx.x / kSobolBits;
      const u32 bit = threadIdx.x % kSobolBits;
      const Scramble scramble = make_scramble(key.seed, replicate, dimension);
      axes[dimension].direction[bit] = scrambled_direction(scramble, key.plain[dimension].direction[bit]);
      if (bit == 0) axes[dimension].origin = scrambled_origin(scramble);
    }
    __syncthreads();
    axes_ = axes;
  }

  __device__ Cursor start(u64 tile) const {
    const u32 point = low_word(tile) * kTileSamples + threadIdx.x * kThreadPoints;
    Cursor cursor{axes_[0].origin, axes_[1].origin};
    for (u32 gray = point ^ (point >> 1); gray != 0; gray &= gray - 1) step(cursor, gray);
    return cursor;
  }

  template <int kUnroll, class Visit>
  __device__ __forceinline__ void visit_group(Cursor& cursor, u32 group, Visit visit) const {
#pragma unroll kUnroll
    for (u32 i = 0; i < kGroupPoints; ++i) {
      visit(cursor.x, cursor.y, threadIdx.x * kThreadPoints + group * kGroupPoints + i);
      step(cursor, i + 1 < kGroupPoints ? i + 1 : (group + 1) * kGroupPoints);
    }
  }

 private:
  // Moves along the direction of the lowest bit set in `index`.
  __device__ __forceinline__ void step(Cursor& cursor, u32 index) const {
    const int bit = __ffs(static_cast<int>(index)) - 1;
    cursor.x ^= axes_[0].direction[bit];
    cursor.y ^= axes_[1].direction[bit];
  }

  const SobolAxis* axes_;
};

}  // namespace mcpi::gpu
