#include <gtest/gtest.h>

#include "tests/support/arc.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "tests/cpu/hit_filter_test.cc"
#include <hwy/foreach_target.h>
// foreach_target.h must come first.
#include <hwy/highway.h>

#include "cpu/hit_filter-inl.h"

HWY_BEFORE_NAMESPACE();
namespace mcpi::cpu::HWY_NAMESPACE {
namespace {

int verdict(test::Cell cell) {
  HitFilter filter;
  filter.add(splat(cell.x), splat(cell.y));
  return filter.sure() ? static_cast<int>(filter.hits() / kLanes) : -1;
}

}  // namespace
}  // namespace mcpi::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace mcpi::cpu {

HWY_EXPORT(verdict);

TEST(CpuHitFilter, IsRightOrInDoubtOnBothSidesOfTheArc) {
  hwy::SetSupportedTargetsForTest(0);
  for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
    hwy::GetChosenTarget().Update(target);
    const auto [wrong, doubtful] = test::wrong_and_doubtful(HWY_DYNAMIC_DISPATCH(verdict));
    EXPECT_EQ(wrong, 0) << hwy::TargetName(target);
    EXPECT_LT(doubtful, 190'000) << hwy::TargetName(target);
  }
}

}  // namespace mcpi::cpu
#endif
