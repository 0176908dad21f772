// What the host and OpenCL's kernels pass to each other.
//
// A model's own kernel writes its results to memory, as `rows`: by replicate and result, `stride` values
// each. Other kernels, which are the same for every model, then sum and count them. In every grid the last
// axis is the replicate.
#pragma once

#include "core/samplers/mrg31k3p.h"

MCPI_BEGIN(mcpi::gpu::opencl)

// The sizes of work-groups. Nothing depends on how many work-items a device runs in step.
MCPI_SIZE(kMostItems, 256);
MCPI_SIZE(kModelItems, 128);

// A work-group counts a tile of pi's points at a time, and a work-item a stretch: one run of sfc32.
MCPI_SIZE(kPiStretch, 512);
MCPI_SIZE(kPiTile, kMostItems* kPiStretch);

MCPI_SIZE(kBinnedPoints, 1 << 15);  // By one work-group.

// Every kernel's first argument. If it is all zeros, the kernel reads and writes no buffer.
MCPI_STRUCT(Launch) {
  u64 seed;
  u64 begin;
  u64 end;
  u64 first_replicate;
  u32 dimensions;  // The sampler's own.
  u32 results;
  u32 stride;
  u32 leaf_samples;
  Mrg generator;  // At `begin`.
};

// Sobol's sequence is linear. So for each replicate and dimension, a launch has a table of the first few
// points, and then of the word that moves those to each stretch of as many that it reaches into.
MCPI_SIZE(kSobolHeadPoints, 128);

MCPI_PORTABLE u32 sobol_words(u64 begin, u64 end) {
  const u64 stretches = divide_up(end, kSobolHeadPoints) - begin / kSobolHeadPoints;
  return kSobolHeadPoints + 4 * low_word(divide_up(stretches, 4));
}

MCPI_CONSTANT u32 kNoOffset = 0xFFFFFFFF;

// Of one result in one leaf. The first four are as in ShiftedSums.
#ifdef __cplusplus
template <class Sum>
#elif MCPI_DOUBLES
typedef double Sum;
#else
typedef float Sum;
#endif
struct LeafSums {
  Sum unit;
  Sum shift;
  Sum sum;
  Sum squares;
  Sum least;
  Sum greatest;
  u32 nonzero;
  u32 first_not_finite;  // Its offset in the leaf.
};

// A Binning, with its places among a replicate's words.
MCPI_STRUCT(BinsOfResult) {
  u32 is_even;
  int result;
  int weight;
  int rule;
  u32 bins;
  u32 first_sum;
  u32 sums_of_a_bin;
  u32 first_end;
  u32 replicate_words;
};

#ifndef __cplusplus
#define MCPI_KERNEL(items) __kernel __attribute__((reqd_work_group_size(items, 1, 1))) void
#define MCPI_READ(Type) __global const Type* restrict

MCPI_PORTABLE u64 own_replicate(const Launch launch) { return launch.first_replicate + get_group_id(2); }

// Where a result's values start among the rows.
MCPI_PORTABLE u64 row_start(const Launch launch, u32 result) {
  return ((u64)get_group_id(2) * launch.results + result) * launch.stride;
}
#endif

MCPI_END
