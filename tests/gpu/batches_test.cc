#include "gpu/model/batches.h"

#include <gtest/gtest.h>

#include <algorithm>

namespace mcpi::gpu {
namespace {

void expect_exact_cover(const Slice& slice, const BatchLimits& limits) {
  std::vector<u64> reached(slice.replicates, slice.begin);
  for (const Batch& batch : cut_into_batches(slice, limits)) {
    EXPECT_LE(batch.blocks.size(), kMaxBatchBlocks);
    EXPECT_LE(batch.slice.replicates, limits.replicates);
    EXPECT_LE(u64{batch.leaves()} * batch.slice.replicates, limits.leaves);

    u64 point = batch.slice.begin;
    for (const LeafBlock& block : batch.blocks) {
      const u64 whole = limits.tile_samples << block.level;
      const u64 samples = std::min(whole, slice.end - point);
      EXPECT_EQ(point % whole, 0);
      EXPECT_TRUE(samples == whole || block.level == 0);
      EXPECT_EQ(batch.slice.begin + block.first * limits.leaf_samples, point);
      EXPECT_EQ(block.leaves, divide_up(samples, limits.leaf_samples));
      point += samples;
    }
    EXPECT_EQ(point, batch.slice.end);
    for (u32 i = 0; i < batch.slice.replicates; ++i) {
      u64& end = reached.at(batch.slice.first_replicate - slice.first_replicate + i);
      EXPECT_EQ(std::exchange(end, point), batch.slice.begin);
    }
  }
  EXPECT_EQ(reached, std::vector(slice.replicates, slice.end));
}

TEST(Batches, CoverEachReplicateInOrderWithAlignedBlocksAndWithinTheLimits) {
  for (const u64 leaves : {4, 1000, 1 << 20}) {
    for (const u64 first_tile : {u64{0}, u64{3}, (u64{1} << 40) - 5}) {
      for (const u64 samples : {1, 256, 257, 100'000, 1 << 22}) {
        const u64 begin = first_tile * 256;
        expect_exact_cover({begin, begin + samples, 9, 7}, {256, 64, leaves, 3});
      }
    }
  }
  expect_exact_cover({0, 1 << 30}, {256, 64, 1 << 20, 1});
}

TEST(Batches, AnOrdinarySliceIsOneLaunchWithFewBlocks) {
  const std::vector<Batch> batches = cut_into_batches({1 << 24, 1 << 25}, {2048, 256, 1 << 20, 8192});
  ASSERT_EQ(batches.size(), 1);
  EXPECT_EQ(batches[0].blocks.size(), 16);
}

}  // namespace
}  // namespace mcpi::gpu
