#include "client/cli/sweep_grid.h"

#include <gmock/gmock.h>
#include "client/sweep_series.h"

namespace mcpi::cli {
namespace {

std::string points_of(const std::vector<std::string>& words) {
  Settings fixed;
  fixed.Add()->set_name("fixed");
  try {
    std::string text;
    for (const Settings& point : sweep_grid(words, fixed))
      text += (text.empty() ? "" : ", ") + client::format_point(point);
    return text;
  } catch (const std::invalid_argument& error) {
    return error.what();
  }
}

TEST(SweepGrid, DecimalStepsDoNotDrift) {
  EXPECT_EQ(points_of({"a=0.1:0.3:0.1"}), "a=0.1, a=0.2, a=0.3");
  EXPECT_EQ(points_of({"a=-0.3:0.1:0.1"}), "a=-0.3, a=-0.2, a=-0.1, a=0, a=0.1");
  EXPECT_EQ(points_of({"a=1:0:-0.35"}), "a=1, a=0.65, a=0.3");
  EXPECT_EQ(points_of({"a=0:3e-300:1e-300"}), "a=0, a=1e-300, a=2e-300, a=3e-300");
  EXPECT_EQ(points_of({"a=1e23:3e23:1e23"}), "a=1e+23, a=2e+23, a=3e+23");
  EXPECT_EQ(points_of({"a=1e308:1.7e308:5e307"}), "a=1e+308, a=1.5e+308");
  EXPECT_EQ(points_of({"a=5:5:1"}), "a=5");

  const std::vector<Settings> grid = sweep_grid({"a=0.0001:1:0.0001"}, {});
  ASSERT_EQ(grid.size(), kMostSweepPoints);
  for (int i = 0; i < 10'000; ++i) ASSERT_EQ(grid[i][0].value(), (i + 1) / 1e4);
}

TEST(SweepGrid, ListsKeepTheirOrderAndTheLastNameChangesFastest) {
  EXPECT_EQ(points_of({"a = 95, 80", "b=1:2:1"}), "a=95 b=1, a=95 b=2, a=80 b=1, a=80 b=2");
}

TEST(SweepGrid, AMistakeIsRefusedWithItsCause) {
  const std::vector<std::pair<std::vector<std::string>, std::string>> cases = {
      {{"a"}, "write --sweep NAME=FROM:TO:STEP"},
      {{"=a=1"}, "write --sweep NAME=FROM:TO:STEP"},
      {{"a[1]=1,2"}, "not the name of a param"},
      {{"a=80:120"}, "--sweep a=80:120: a range is FROM:TO:STEP"},
      {{"a=1:2:0"}, "the step is 0"},
      {{"a=80:5:120"}, "leads away from 5; the order is FROM:TO:STEP"},
      {{"a=0:0.1:1"}, "goes past 0.1 at once; the order is FROM:TO:STEP"},
      {{"a=0:1:0,5"}, "\"0,5\" is not a finite number"},
      {{"a=1,,2"}, "\"\" is not a finite number"},
      {{"a=0:inf:1"}, "\"inf\" is not a finite number"},
      {{"a=1,nan"}, "\"nan\" is not a finite number"},
      {{"a=1,2,1.0"}, "1 comes twice"},
      {{"a=1e-30:1:0.1"}, "too far apart in size"},
      {{"a=0:1e300:1"}, "limit of 10,000 points"},
      {{"a=1:101:1", "b=1:100:1"}, "limit of 10,000 points"},
      {{"a=1,2", "a=3"}, "'a' is swept twice"},
      {{"fixed=1,2"}, "--set gives 'fixed' too"},
  };
  for (const auto& [words, cause] : cases) EXPECT_THAT(points_of(words), testing::HasSubstr(cause));
}

}  // namespace
}  // namespace mcpi::cli
