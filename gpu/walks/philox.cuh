// Philox, without its first three rounds in the loop.
#pragma once

#include "core/samplers/philox.h"
#include "gpu/walks/walk.cuh"

namespace mcpi::gpu {

// After three rounds, a counter's lane and row have not yet met in a product: words 0 and 2 are each the xor
// of a lane's part and a row's, word 1 is the lane's alone and word 3 the row's. A thread keeps the parts of
// its four lanes, and the thread block shares those of a tile's rows. That leaves 14 wide products of 20.
class PhiloxWalk {
  static constexpr int kEarlyRounds = 3;
  static constexpr u32 kThreadLanes = kPhiloxLanes / kThreads;
  static constexpr u32 kTileRows = kTileSamples / kPhiloxRowSamples;
  static constexpr u32 kGroupRows = kGroupPoints / (2 * kThreadLanes);

 public:
  using Key = PhiloxKeys;
  struct Cursor {
    uint3 lanes[kThreadLanes];
    const uint4* rows;
  };
  static constexpr Tuning kTuning{.rate = 7e9, .resident_blocks = 4, .rounded_up = 1};

  static Key key(const Sampling& sampling) { return philox_keys(sampling.seed); }

  __device__ PhiloxWalk(const Key& keys, u64 /*replicate*/) : keys_(keys) {}

  __device__ Cursor start(u64 tile) const {
    // Tiles are aligned, so the row's low word does not carry within one.
    const u64 first_row = tile * kTileRows;
    const auto early = [&](u32 lane, u32 row) {
      const auto [word] =
          philox_rounds({0, lane, high_word(first_row), low_word(first_row) + row}, keys_, 0, kEarlyRounds);
      return uint4{word[0], word[1], word[2], word[3]};
    };

    __shared__ uint4 rows[kTileRows];
    __syncthreads();
    if (threadIdx.x < kTileRows) rows[threadIdx.x] = early(0, threadIdx.x);
    __syncthreads();

    Cursor cursor{.rows = rows};
#pragma unroll
    for (u32 i = 0; i < kThreadLanes; ++i) {
      const uint4 both = early(threadIdx.x + i * kThreads, 0);
      cursor.lanes[i] = {both.x ^ rows[0].x, both.y, both.z ^ rows[0].z};
    }
    return cursor;
  }

  template <int kUnroll, class Visit>
  __device__ __forceinline__ void visit_group(const Cursor& cursor, u32 group, Visit visit) const {
#pragma unroll kUnroll
    for (u32 j = 0; j < kGroupRows; ++j) {
      const u32 row = group * kGroupRows + j;
      const uint4 across = cursor.rows[row];
#pragma unroll
      for (u32 i = 0; i < kThreadLanes; ++i) {
        const uint3 lane = cursor.lanes[i];
        const auto [word] = philox_rounds({lane.x ^ across.x, lane.y, lane.z ^ across.z, across.w}, keys_,
                                          kEarlyRounds, kPhiloxRounds);
        const u32 offset = row * kPhiloxRowSamples + 2 * (threadIdx.x + i * kThreads);
        visit(word[0], word[1], offset);
        visit(word[2], word[3], offset + 1);
      }
    }
  }

 private:
  const Key& keys_;
};

}  // namespace mcpi::gpu
