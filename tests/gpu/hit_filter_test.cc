#include "gpu/hit_filter.h"

#include <gtest/gtest.h>

#include "tests/support/arc.h"

namespace mcpi::gpu {
namespace {

// Its arithmetic is IEEE's, so the host gives the GPU's answers.
TEST(GpuHitFilter, IsRightOrInDoubtOnBothSidesOfTheArc) {
  for (const int round_up : {0, 1, 2, 3}) {
    const auto [wrong, doubtful] = test::wrong_and_doubtful([round_up](test::Cell cell) {
      HitFilter filter;
      for (u32 i = 1; i < HitFilter::kMaxPoints; ++i) filter.add(0, 0);
      filter.add(HitFilter::convert(cell.x, round_up & 1), HitFilter::convert(cell.y, round_up & 2));
      return filter.sure() ? static_cast<int>(filter.hits() - (HitFilter::kMaxPoints - 1)) : -1;
    });
    EXPECT_EQ(wrong, 0);
    EXPECT_LT(doubtful, 190'000);
  }
}

TEST(GpuHitFilter, NeverLetsDoubtsAddUpToACount) {
  std::vector<test::Cell> doubtful = test::cells_near_the_arc();
  const auto add = [](HitFilter& filter, test::Cell cell) {
    filter.add(HitFilter::convert(cell.x, false), HitFilter::convert(cell.y, false));
  };
  std::erase_if(doubtful, [&](test::Cell cell) {
    HitFilter filter;
    add(filter, cell);
    return filter.sure();
  });
  ASSERT_GT(doubtful.size(), 100'000);

  for (std::size_t first = 0; first + HitFilter::kMaxPoints < doubtful.size(); first += 7) {
    const std::size_t doubts = 1 + first % HitFilter::kMaxPoints;
    HitFilter filter;
    for (std::size_t i = doubts; i < HitFilter::kMaxPoints; ++i) add(filter, {0, 0});
    for (std::size_t i = 0; i < doubts; ++i) add(filter, doubtful[first + i]);
    ASSERT_FALSE(filter.sure()) << doubts << " from " << first;
  }
}

}  // namespace
}  // namespace mcpi::gpu
