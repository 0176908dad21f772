// What the host passes to a model's kernel.
#pragma once

#include "core/moments/co_moments.h"
#include "core/samplers/lattice.h"
#include "core/samplers/mrg31k3p.h"
#include "core/samplers/sobol.h"
#include "gpu/model/device/quick_normal.h"
#include "gpu/model/device/shared_normal.h"

namespace mcpi::gpu {

// A thread block is one warp, unless several share a table of normals. The compiler then knows that a leaf's
// position is the same in all its lanes, and no warp ever waits for another.
inline constexpr u32 kWarp = 32;

inline constexpr int kMaxWidth = 4;  // The most samples that a thread evaluates together.

// One replicate's scrambled Sobol points are a table of words. It starts with the first kSobolHead points of
// each dimension in turn, and goes on with direction 0 of every dimension, then direction 1, and so on.
inline constexpr u32 kSobolHead = kMaxWidth * kWarp;
inline constexpr u32 kSobolWords = kSobolHead + kSobolBits;  // For each dimension.

// Of sfc32's runs, that a leaf can reach into.
MCPI_PORTABLE constexpr u32 most_runs(u32 leaf_samples, u32 run_samples) {
  return leaf_samples % run_samples == 0 ? leaf_samples / run_samples : (leaf_samples - 2) / run_samples + 2;
}

inline constexpr int kNearValues = 64;

// The points from `begin` to `end - 1` are cut into leaves, each of which one warp summarizes. blockIdx.y
// counts the replicates of this launch.
struct ModelLaunch {
  u64 seed;
  u64 begin;
  u64 end;
  u32 leaf_samples;
  u32 leaves;  // In each replicate.

  const double* values;
  const float* single_values;  // The same, rounded.
  const u32* draw_tables;      // As FixedDraws::tabulate lays them out.
  const NormalNode* normal_nodes;
  const NormalLine* normal_lines;
  const NormalCubic* normal_cubics;

  PhiloxKeys round_keys;
  Mrg generator;  // At `begin`.
  const MrgJump* jumps;
  const u32* sobol_tables;          // By replicate.
  const LatticeAxis* lattice_axes;  // By replicate and dimension.

  void* cells;  // For each thread block, the writable tables that are too large for its threads to hold.

  Moments* results;  // By replicate, result and leaf.
  CoMoments* pairs;  // By replicate, pair and leaf.

  // The first values again. The compiler knows that an argument never changes, so it lifts what depends on
  // these alone out of the loop over samples.
  double near_values[kNearValues];
  float near_single_values[kNearValues];

  double* rows;  // By replicate, point and result, for a kernel that writes them. It may be null.

  u64 first_replicate;

  // For a wide kernel: where each result lies, and then the two of each pair. It is a sample's cell, or if
  // negative, values[~place].
  const int* places;

  // By replicate and copy, as in a tally, and in the type that CUDA's atomic operations take. It may be null.
  unsigned long long* bins;
  u32 bin_copies;  // A power of two.
};

}  // namespace mcpi::gpu
