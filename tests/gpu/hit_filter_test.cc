#include "gpu/hit_filter.h"

#include <gtest/gtest.h>

#include "tests/support/arc.h"

namespace mcpi::gpu {
namespace {

// Its arithmetic is IEEE's, so the host gives the GPU's answers.
TEST(GpuHitFilter, IsRightOrInDoubtOnBothSidesOfTheArc) {
  for (const bool round_up : {false, true}) {
    const auto [wrong, doubtful] = test::wrong_and_doubtful([round_up](test::Cell cell) {
      HitFilter filter;
      for (int i = 0; i < 31; ++i) filter.add(0, 0, round_up);
      filter.add(cell.x, cell.y, round_up);
      return filter.sure() ? static_cast<int>(filter.hits()) - 31 : -1;
    });
    EXPECT_EQ(wrong, 0);
    EXPECT_LT(doubtful, 190'000);
  }
}

}  // namespace
}  // namespace mcpi::gpu
