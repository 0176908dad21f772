#include "cpu/model/interpreter.h"

#include <gtest/gtest.h>

#include <cmath>
#include <string>

#include "core/distributions.h"
#include "core/moments/merge_counter.h"
#include "core/moments/tail.h"
#include "engine/job/model_problem.h"
#include "tests/cpu/model/philox_source.h"

namespace mcpi::cpu {
namespace {

constexpr u64 kTestTile = 1024;

Interpreter interpreter_for(const std::string& text, Precision precision = Precision::kDouble,
                            const std::vector<ResultPair>& pairs = {}) {
  ModelProblem problem = make_model_problem({text}, precision);
  problem.pairs = pairs;
  problem.tile_samples = kTestTile;
  return Interpreter(std::make_shared<ModelProblem>(std::move(problem)));
}

ModelMoments summary_of(const Interpreter& interpreter, u64 first, u64 count) {
  PlainPhiloxSource source(1);
  return interpreter.summarize(source, first, count);
}

Moments first_result_of(const std::string& text, u64 count, Precision precision = Precision::kDouble) {
  return summary_of(interpreter_for(text, precision), 0, count).results[0];
}

void expect_estimates(const Moments& moments, double mean, double deviation) {
  EXPECT_NEAR(moments.mean, mean, 4 * moments.standard_error());
  EXPECT_NEAR(moments.standard_deviation() / deviation, 1, 0.02);
}

TEST(Interpreter, PricesACallInBothPrecisions) {
  for (const Precision precision : {Precision::kDouble, Precision::kSingle}) {
    const Moments price = first_result_of("exp(-0.05) * max(100 * exp(0.03 + 0.2 * normal(0, 1)) - 100, 0)",
                                          200'001, precision);
    EXPECT_EQ(price.count, 200'001);
    expect_estimates(price, 10.4505835721856, 14.7194);
    EXPECT_FALSE(judge_tails(price, {}, {}, price.standard_error(), false).heavy);
  }
}

TEST(Interpreter, GivesEachResultItsOwnScale) {
  const Interpreter interpreter = interpreter_for(
      "over x = 0:1; out a = x; out b = 1e60 * x; out c = 1e-200 * x; out d = 1e9 + x; out z = 0; out k = "
      "3.14");
  const std::vector<Moments> results = summary_of(interpreter, 0, 100'000).results;
  const double deviation = 1 / std::sqrt(12.0);
  expect_estimates(results[0], 0.5, deviation);
  expect_estimates(results[1], 0.5e60, 1e60 * deviation);
  expect_estimates(results[2], 0.5e-200, 1e-200 * deviation);
  expect_estimates(results[3], 1e9 + 0.5, deviation);
  EXPECT_TRUE(has_no_hits(results[4]));
  EXPECT_EQ(results[5].mean, 3.14);
  EXPECT_EQ(results[5].standard_error(), 0);
}

TEST(Interpreter, DrawsPoissonCountsWithAndWithoutATable) {
  expect_estimates(first_result_of("poisson(50)", 50'000), 50, std::sqrt(50));
  expect_estimates(first_result_of("poisson(1e6)", 50'000), 1e6, 1e3);
  expect_estimates(first_result_of("poisson(1e10)", 50'000), 1e10, 1e5);
  expect_estimates(first_result_of("poisson(uniform(0, 60))", 50'000), 30, std::sqrt(30 + 300));
}

TEST(Interpreter, NamesTheFirstSampleThatIsNotFinite) {
  u64 first = 0;
  while (standard_uniform<double>(philox_coordinate(1, first, 0)) > 1e-4) ++first;
  EXPECT_EQ(first_result_of("over x = 0:1; max(log(x - 1e-4), 0)", 100'000).first_not_finite, first);
  EXPECT_EQ(first_result_of("over x = 0:1; max(log(x - 1e-4), 0)", first).first_not_finite, kAllFinite);
}

TEST(Interpreter, CorrelatesThePairsAskedFor) {
  const Interpreter interpreter = interpreter_for("over x = 0:1; out a = 1e-177 * x; out b = x^2; out c = -x",
                                                  Precision::kDouble, {{0, 1}, {0, 2}});
  const ModelMoments summary = summary_of(interpreter, 0, 100'003);
  EXPECT_NEAR(correlation(summary.pairs[0], summary.results[0], summary.results[1]), std::sqrt(15) / 4, 1e-3);
  EXPECT_NEAR(correlation(summary.pairs[1], summary.results[0], summary.results[2]), -1, 1e-12);
}

TEST(Interpreter, GivesTheSameBitsHoweverTilesAreGrouped) {
  const Interpreter interpreter =
      interpreter_for("s = normal(0, 1); for i in 1:1000 { s = s * 0.999 + i }; out a = s; out b = sin(s)",
                      Precision::kDouble, {{0, 1}});
  const u64 tile = kTestTile;
  const u64 start = u64{1} << 40;
  MergeCounter<ModelMoments> counter;
  for (u64 i = 0; i < 6; ++i) counter.push(summary_of(interpreter, start + i * tile, tile));
  counter.push(summary_of(interpreter, start + 6 * tile, 21));
  EXPECT_EQ(counter.total(), summary_of(interpreter, start, 6 * tile + 21));
}

TEST(Interpreter, RunsAPathOfTenThousandSteps) {
  const std::string path = "s = 0; for i in 1:10000 { s += exp(0.01 * normal(0, 1)) }; out total = s";
  EXPECT_NEAR(first_result_of(path, 16).mean, 10'000.5, 1);
}

TEST(Interpreter, RefusesToStartInsideATile) {
  EXPECT_THROW(summary_of(interpreter_for("normal(0, 1)"), kMinBatch, 1), Error);
}

}  // namespace
}  // namespace mcpi::cpu
