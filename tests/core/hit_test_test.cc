#include "core/hit_test.h"

#include <gtest/gtest.h>

#include "tests/support/arc.h"

namespace mcpi {
namespace {

TEST(HitTest, KnowsTheCorners) {
  EXPECT_TRUE(is_hit(0, 0));
  EXPECT_TRUE(is_hit(~0U, 0));
  EXPECT_FALSE(is_hit(~0U, ~0U));
}

TEST(HitTest, IsExactOnBothSidesOfTheArc) {
  EXPECT_EQ(test::wrong_and_doubtful([](test::Cell cell) { return is_hit(cell.x, cell.y) ? 1 : 0; }).first,
            0);
}

}  // namespace
}  // namespace mcpi
