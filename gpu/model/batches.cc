#include "gpu/model/batches.h"

#include <algorithm>
#include <bit>

#include "core/moments/merge_counter.h"

namespace mcpi::gpu {
namespace {

// One thread block merges each block of leaves. A longer one would keep the slice waiting for it.
constexpr u64 kMaxBlockLeaves = 4096;

// As many points from `begin` as one replicate of a batch can take.
Batch take_points(u64 begin, u64 end, const BatchLimits& limits) {
  const u64 tile_leaves = limits.tile_samples / limits.leaf_samples;
  const u64 max_tiles = std::max<u64>(std::min(kMaxBlockLeaves, limits.leaves) / tile_leaves, 1);
  const u64 whole_end = end / limits.tile_samples;

  Batch batch{{begin, begin}};
  for (u64 taken = 0; batch.slice.end < end && batch.blocks.size() < kMaxBatchBlocks;) {
    const u64 tile = batch.slice.end / limits.tile_samples;
    const int level = tile < whole_end ? largest_block_level(tile, std::min(whole_end, tile + max_tiles)) : 0;
    const u64 samples = std::min(limits.tile_samples << level, end - batch.slice.end);
    const u64 leaves = divide_up(samples, limits.leaf_samples);
    if (taken > 0 && taken + leaves > limits.leaves) break;
    batch.blocks.push_back({low_word(taken), low_word(leaves), level});
    batch.slice.end += samples;
    taken += leaves;
  }
  return batch;
}

}  // namespace

std::vector<Batch> cut_into_batches(const Slice& slice, const BatchLimits& limits) {
  std::vector<Batch> batches;
  for (u64 begin = slice.begin; begin < slice.end;) {
    Batch batch = take_points(begin, slice.end, limits);
    const u32 together = low_word(std::clamp<u64>(limits.leaves / batch.leaves(), 1, limits.replicates));
    for (u32 done = 0; done < slice.replicates; done += together) {
      batch.slice.first_replicate = slice.first_replicate + done;
      batch.slice.replicates = std::min(together, slice.replicates - done);
      batches.push_back(batch);
    }
    begin = batch.slice.end;
  }
  return batches;
}

}  // namespace mcpi::gpu
