// What a model's launches leave on the device, and the tally that it makes.
#pragma once

#include <span>

#include "engine/backend.h"
#include "gpu/model/batches.h"
#include "gpu/model/memory_pool.h"

namespace mcpi::gpu {

// Of one batch.
struct Harvest {
  Batch batch;
  PoolArray<Moments> results;  // By replicate, block and result.
  PoolArray<CoMoments> pairs;  // Likewise.
  PoolArray<double> rows;      // As `ModelLaunch::rows`.
  PoolArray<double> extremes;  // By result.
  u32 extremes_each = 0;
  PoolArray<u64> bins;  // By replicate and copy.
  u32 bin_copies = 1;
};

// Waits for the stream. The harvests are those of all the slice's batches, in order.
Tally read_tally(const Problem& problem, const Slice& slice, std::span<const Harvest> harvests,
                 cudaStream_t stream);

}  // namespace mcpi::gpu
