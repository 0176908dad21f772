// Cuts a slice into launches whose memory is bounded, and each of those into the blocks of its tally.
#pragma once

#include <cstddef>
#include <vector>

#include "core/slice.h"

namespace mcpi::gpu {

// The leaves of one block of a tally, counted from the start of its batch.
struct LeafBlock {
  u32 first = 0;
  u32 leaves = 0;
  int level = 0;
};

inline constexpr std::size_t kMaxBatchBlocks = 96;  // They are passed as a kernel's argument.

struct Batch {
  Slice slice;
  std::vector<LeafBlock> blocks;  // The same for each replicate.

  u32 leaves() const { return blocks.back().first + blocks.back().leaves; }  // In each replicate.
};

struct BatchLimits {
  u64 tile_samples = 0;
  u64 leaf_samples = 0;
  u64 leaves = 0;  // Over all replicates. A batch has one tile even if that is more.
  u32 replicates = 0;
};

// Each replicate's blocks come in order. Most slices make one batch.
std::vector<Batch> cut_into_batches(const Slice& slice, const BatchLimits& limits);

}  // namespace mcpi::gpu
