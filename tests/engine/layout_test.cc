#include "engine/layout.h"

#include <gtest/gtest.h>

#include <map>
#include <random>

namespace mcpi {
namespace {

TEST(Layout, RoundsToReplicatesTimesAPowerOfTwo) {
  const Layout sobol(Sampler::kSobol, 16);
  EXPECT_EQ(sobol.round_up(1), 16);
  EXPECT_EQ(sobol.round_up(1000), 1024);
  EXPECT_EQ(sobol.round_up(1024), 1024);
  EXPECT_EQ(sobol.round_down(15), 0);
  EXPECT_EQ(sobol.round_down(2047), 1024);
  EXPECT_EQ(Layout(Sampler::kLattice, 3).round_up(13), 24);
  EXPECT_EQ(Layout(Sampler::kPhilox, 1).round_up(13), 13);
}

TEST(Layout, AddsWholeReplicatesPastTheSamplersRange) {
  const Layout sobol(Sampler::kSobol, 16);
  EXPECT_EQ(sobol.round_up((u64{16} << 32) + 1), u64{17} << 32);
  const Slice added = sobol.slice(u64{16} << 32, u64{1} << 40, u64{18} << 32);
  EXPECT_EQ(added.first_replicate, 16);
  EXPECT_EQ(added.replicates, 2);
  EXPECT_EQ(added.end, u64{1} << 32);
  EXPECT_EQ(Layout(Sampler::kLattice, 2).slice(2 << 20, u64{1} << 50, u64{1} << 50).replicates,
            kMaxSliceReplicates);
}

TEST(Layout, SlicesOfAnySizeCoverEachPointOnceAndEndWhereEstimatesExist) {
  const Layout layout(Sampler::kLattice, 3);
  const u64 stop = 40 * layout.max_points();
  std::mt19937_64 random(1);
  for (int run = 0; run < 200; ++run) {
    std::map<u64, u64> covered;
    for (u64 position = 0; position < stop;) {
      const Slice slice = layout.slice(position, random() >> (40 + random() % 24), stop);
      ASSERT_LT(slice.begin, slice.end);
      // The count that an estimate would report is either where a slice ended, or as it was.
      const u64 reported = layout.round_down(position + slice.samples());
      ASSERT_TRUE(reported == position + slice.samples() || reported == layout.round_down(position));
      for (u32 r = 0; r < slice.replicates; ++r) {
        ASSERT_EQ(std::exchange(covered[slice.first_replicate + r], slice.end), slice.begin);
      }
      position += slice.samples();
    }
    ASSERT_EQ(covered.size(), 40);
    for (const auto& [replicate, points] : covered) ASSERT_EQ(points, layout.max_points());
  }
}

TEST(Layout, MilestonesHaveEstimatesAndAreFewUpToTheLimit) {
  for (const Layout& layout :
       {Layout(Sampler::kPhilox, 1), Layout(Sampler::kSobol, 16), Layout(Sampler::kLattice, 5)}) {
    int milestones = 0;
    for (u64 at = layout.milestone_after(0); at < u64{1} << 60;
         at = layout.milestone_after(at), ++milestones) {
      ASSERT_EQ(layout.round_down(at), at);
      ASSERT_TRUE(layout.is_milestone(at));
      ASSERT_LE(layout.milestone_after(at), 2 * at);
    }
    EXPECT_LT(milestones, 500);
  }
}

}  // namespace
}  // namespace mcpi
