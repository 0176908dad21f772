// What the samplers' walks share. A thread block takes a tile, and a walk makes one thread's points in it:
//
//   Key                                   what the host passes to the kernel, made by Walk::key(sampling)
//   Walk(key, replicate)                  called by the whole thread block together
//   Cursor start(tile)
//   visit_group<kUnroll>(cursor, group, visit)
//                                         calls visit(x, y, offset) for each of the next kGroupPoints points,
//                                         where offset is the point's index within the tile
//   kTuning
#pragma once

#include "core/portable.h"
#include "core/sampler.h"

namespace mcpi::gpu {

inline constexpr u32 kThreads = 256;
inline constexpr u32 kThreadPoints = 512;  // One run of sfc32, and enough to hide any walk's start.
inline constexpr u32 kGroupPoints = 32;  // Larger groups are in doubt more often, and outgrow the code cache.
inline constexpr u32 kTileSamples = kThreads * kThreadPoints;

// Thread blocks that a multiprocessor is sure to hold. Asking for more than it can is an error.
#if __CUDA_ARCH__ == 800 || __CUDA_ARCH__ == 900 || __CUDA_ARCH__ == 1000
inline constexpr int kFullOccupancy = 2048 / kThreads;
#else
inline constexpr int kFullOccupancy = 1024 / kThreads;
#endif

// Chosen by timing each walk on a Hopper card.
struct Tuning {
  double rate;          // Samples a second on one multiprocessor, roughly.
  int resident_blocks;  // The compiler leaves registers for this many thread blocks.
  bool integer_bound;   // If so, a quarter of the conversions move to another unit, which gains 1% to 4%.
};

// For walks in which each thread has a run of consecutive points from a generator.
template <int kUnroll, class Generator, class Visit>
__device__ __forceinline__ void visit_draws(Generator& generator, u32 group, Visit visit) {
#pragma unroll kUnroll
  for (u32 i = 0; i < kGroupPoints; ++i) {
    const u32 x = generator.next();
    const u32 y = generator.next();
    visit(x, y, threadIdx.x * kThreadPoints + group * kGroupPoints + i);
  }
}

}  // namespace mcpi::gpu
