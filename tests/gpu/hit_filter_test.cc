#include "gpu/hit_filter.h"

#include <gtest/gtest.h>

#include "tests/support/arc.h"

namespace mcpi::gpu {
namespace {

float score_of(test::Cell cell, int round_up = 0) {
  const auto convert = [](u32 word, bool up) {
    const auto nearest = static_cast<float>(word);
    return up && static_cast<double>(nearest) < word ? std::nextafter(nearest, 0x1p33f) : nearest;
  };
  return hit_score(convert(cell.x, round_up & 1), convert(cell.y, round_up & 2));
}

// Its arithmetic is IEEE's, so the host gives the GPU's answers.
TEST(GpuHitFilter, IsRightOrInDoubtOnBothSidesOfTheArc) {
  for (const int round_up : {0, 1, 2, 3}) {
    const auto [wrong, doubtful] = test::wrong_and_doubtful([round_up](test::Cell cell) {
      float sum = 0;
      for (int i = 1; i < kMostScores; ++i) sum += score_of({0, 0});
      sum += score_of(cell, round_up);
      return is_sure(sum) ? static_cast<int>(sum) - (kMostScores - 1) : -1;
    });
    EXPECT_EQ(wrong, 0);
    EXPECT_LT(doubtful, 190'000);
  }
}

TEST(GpuHitFilter, NeverLetsDoubtsAddUpToACount) {
  std::vector<test::Cell> doubtful = test::cells_near_the_arc();
  std::erase_if(doubtful, [](test::Cell cell) { return is_sure(score_of(cell)); });
  ASSERT_GT(doubtful.size(), 100'000);

  for (std::size_t first = 0; first + kMostScores < doubtful.size(); first += 7) {
    const std::size_t doubts = 1 + first % kMostScores;
    float sum = 0;
    for (std::size_t i = doubts; i < kMostScores; ++i) sum += score_of({0, 0});
    for (std::size_t i = 0; i < doubts; ++i) sum += score_of(doubtful[first + i]);
    ASSERT_FALSE(is_sure(sum)) << doubts << " from " << first;
  }
}

}  // namespace
}  // namespace mcpi::gpu
