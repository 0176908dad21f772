// Philox, by cuRAND's block function.
#pragma once

#include <curand_kernel.h>

#include "core/samplers/philox.h"
#include "gpu/walks/walk.cuh"

namespace mcpi::gpu {

// A thread keeps four lanes, and the thread block shares the row. The compiler then hoists what depends on
// the lane alone, and computes what depends on the row once a warp: 14 wide multiplies a block are left
// of 20.
class PhiloxWalk {
 public:
  using Key = uint2;
  using Cursor = u64;  // The tile's first row.
  static constexpr Tuning kTuning{.rate = 6e9, .resident_blocks = 4, .integer_bound = true};

  static Key key(const Sampling& sampling) { return {low_word(sampling.seed), high_word(sampling.seed)}; }

  __device__ PhiloxWalk(const Key& key, u64 /*replicate*/) : key_(key) {}

  __device__ Cursor start(u64 tile) const { return tile * (kTileSamples / philox::kRowSamples); }

  template <int kUnroll, class Visit>
  __device__ __forceinline__ void visit_group(Cursor first_row, u32 group, Visit visit) const {
    constexpr u32 kThreadLanes = philox::kLanes / kThreads;
    constexpr u32 kGroupBlocks = kGroupPoints / 2;
#pragma unroll kUnroll
    for (u32 i = 0; i < kGroupBlocks; ++i) {
      const u32 lane = threadIdx.x + i % kThreadLanes * kThreads;
      const u32 row = group * (kGroupBlocks / kThreadLanes) + i / kThreadLanes;
      // Tiles are aligned, so the row's low word does not carry within one.
      const uint4 words =
          curand_Philox4x32_10({0, lane, high_word(first_row), low_word(first_row) + row}, key_);
      visit(words.x, words.y, row * philox::kRowSamples + 2 * lane);
      visit(words.z, words.w, row * philox::kRowSamples + 2 * lane + 1);
    }
  }

 private:
  Key key_;
};

}  // namespace mcpi::gpu
