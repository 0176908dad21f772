#include "model/passes/ranges.h"

#include <gtest/gtest.h>

#include <cmath>
#include <string>
#include <vector>

#include "model/eval/evaluate.h"
#include "tests/model/random_model.h"

namespace mcpi::model {
namespace {

ValueRange range_of_model(const std::string& text) {
  const Model model = compile({text});
  return result_ranges(model.program, model.values)[0];
}

TEST(ResultRanges, AreTightOnTheCornerPeak) {
  const ValueRange range =
      range_of_model("over x[5] = 0:1; a = [1, 1.5, 2, 2.5, 3]; (1 + sum(j in 1:5, a[j] * x[j]))^-6");
  EXPECT_NEAR(range.low, std::pow(11, -6), 1e-20);
  EXPECT_DOUBLE_EQ(range.high, 1);
}

TEST(ResultRanges, KnowThatASquareIsNotNegative) {
  const ValueRange range = range_of_model("exp(-normal(0, 1)^2)");
  EXPECT_EQ(range.low, 0);
  EXPECT_EQ(range.high, 1);
}

TEST(ResultRanges, AreUnboundedAtASingularityOrALongTail) {
  for (const char* text :
       {"over x = 0:1; log(x) / sqrt(x)", "over x = 0:1; (x - 0.3)^-1", "lognormal(0, 1)"}) {
    const ValueRange range = range_of_model(text);
    EXPECT_TRUE(std::isinf(range.high - range.low)) << text;
  }
}

TEST(ResultRanges, HoldTheValuesOfRandomModels) {
  for (u64 seed = 0; seed < 300; ++seed) {
    const Model model = compile(random_model(seed).source);
    const std::vector<ValueRange> ranges = result_ranges(model.program, model.values);
    for (u64 sample = 0; sample < 20; ++sample) {
      const std::vector<double> values = evaluate(model, random_words(sample, model.program.dimension));
      for (std::size_t i = 0; i < values.size(); ++i) {
        ASSERT_GE(values[i], ranges[i].low - 1e-12) << seed;
        ASSERT_LE(values[i], ranges[i].high + 1e-12) << seed;
      }
    }
  }
}

}  // namespace
}  // namespace mcpi::model
