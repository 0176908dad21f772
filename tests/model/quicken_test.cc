#include "model/quicken.h"

#include <gtest/gtest.h>

#include <cmath>

#include "model/ir/verify.h"
#include "tests/model/helpers.h"
#include "tests/model/random_model.h"

namespace mcpi::model {
namespace {

void expect_alike(const Model& model, const Model& quick, const std::string& text, double floor = 0) {
  verify(quick.program);
  ASSERT_EQ(quick.program.dimension, model.program.dimension) << text;
  ASSERT_TRUE(std::ranges::equal(model.values, std::span(quick.values).first(model.values.size()))) << text;
  for (u64 seed = 0; seed < 4; ++seed) {
    const std::vector<u32> words = random_words(seed, model.program.dimension);
    const std::vector<double> expected = evaluate(model, words);
    const std::vector<double> found = evaluate(quick, words);
    ASSERT_EQ(found.size(), expected.size());
    for (std::size_t i = 0; i < found.size(); ++i) {
      if (std::isnan(found[i]) && std::isnan(expected[i])) continue;
      ASSERT_NEAR(found[i], expected[i], 1e-13 * (floor + std::abs(expected[i]))) << text;
    }
  }
}

// The model itself, if there is nothing to gain.
Model quickened(const std::string& text, Runner runner, Precision precision = Precision::kDouble) {
  const Model model = checked({text});
  const Model quick = quicken(model, precision, runner).value_or(model);
  expect_alike(model, quick, text);
  return quick;
}

// How often a sample runs the operation, for numbers that vary or for those that don't.
int runs_of(const Model& model, Op op, bool varying = true) {
  int runs = 0;
  std::vector<int> passes = {1};
  for (const Instruction& step : model.program.code) {
    if (step.op == Op::kLoop) passes.push_back(step.passes);
    if (step.op == Op::kEnd) passes.pop_back();
    if (step.op == op && (model.program.registers[step.out] == Type::kVarying) == varying)
      runs += passes.back();
  }
  return runs;
}

int divisions_in(const std::string& text, Precision precision = Precision::kDouble) {
  return runs_of(quickened(text, Runner::kCompiler, precision), Op::kDivide);
}

TEST(Quicken, KeepsTheResultsOfRandomModels) {
  int changed = 0;
  for (u64 seed = 0; seed < 300; ++seed) {
    const Source source = random_model(seed).source;
    const Model model = compile(source);
    for (const Runner runner : {Runner::kCompiler, Runner::kInterpreter}) {
      const std::optional<Model> quick = quicken(model, Precision::kDouble, runner);
      if (quick) expect_alike(model, *quick, source.text, 1000);
      changed += quick ? 1 : 0;
    }
  }
  EXPECT_GT(changed, 200);
}

TEST(Quicken, DividesOnceForAProductOfQuotients) {
  for (const char* text : {
           "over x[5] = 0:1; prod(j in 1:5, 1 / (j + x[j]))",
           "over x[5] = 0:1; prod(j in 1:5, (2 + x[j]) / (j + x[j]) / (3 - x[j]))",
           "over x = 0:1; p = 1 + x; for i in 1:40 { p /= 1 + uniform(0, 1) }; p + x",
           "over x[3] = 0:1; 1 / (1 + x[1]) * (2 / (-1 - x[2])) * (3 / (1 + x[3]))",
           "over x[3] = 1:2; x[1] / (x[2] / x[3])",
       }) {
    EXPECT_EQ(divisions_in(text), 1) << text;
  }
  EXPECT_EQ(divisions_in("sum(i in 1:3, prod(j in 1:7, 1 / (i + uniform(0, 1))))"), 3);
  EXPECT_EQ(divisions_in("p = 1; q = 2; for i in 1:9 { u = uniform(1, 2); p /= u; q *= 3 / (i + u) }; p - q"),
            2);
}

TEST(Quicken, KeepsTheDivisionsOfAProductThatIsReadOnTheWay) {
  EXPECT_EQ(divisions_in("p = 1; s = 0; for i in 1:9 { p /= uniform(1, 2); s += p }; s"), 9);
  EXPECT_EQ(divisions_in("p = 1; s = 0; for i in 1:9 { s += p; p /= uniform(1, 2) }; s"), 9);
  EXPECT_EQ(divisions_in("p = 1; for i in 1:9 { p = uniform(1, 2) / p }; p"), 9);
  EXPECT_EQ(divisions_in("over x[2] = 1:2; y = 1 / x[1]; out a = y; out b = y / x[2]"), 2);
}

TEST(Quicken, KeepsDivisionsWhereAProductAloneMightOverflowOrVanish) {
  EXPECT_EQ(divisions_in("prod(j in 1:9, uniform(1e50, 2e50) / uniform(1e50, 2e50))"), 9);
  EXPECT_EQ(divisions_in("prod(j in 1:9, uniform(1e-50, 2e-50) / uniform(1e-50, 2e-50))"), 9);
  EXPECT_EQ(divisions_in("prod(j in 1:9, 1 / (1 + exponential(1)))"), 9);
  const char* const large = "prod(j in 1:9, uniform(1e5, 2e5) / uniform(1e5, 2e5))";
  EXPECT_EQ(divisions_in(large), 1);
  EXPECT_EQ(divisions_in(large, Precision::kSingle), 9);
}

TEST(Quicken, WritesOutShortLoopsForAnInterpreterAlone) {
  const char* const text = "over x[4] = 0:1; w = [1, 2, 3, 4]; sum(i in 1:4, sum(j in 1:i, w[j] * x[j]))";
  const Model unrolled = quickened(text, Runner::kInterpreter);
  for (const Op op : {Op::kLoop, Op::kLoad, Op::kStore}) EXPECT_EQ(count_of(unrolled, op), 0);
  EXPECT_EQ(count_of(quickened(text, Runner::kCompiler), Op::kLoop), 3);
}

TEST(Quicken, WritesOutLoopsWithinAndAroundThoseThatStay) {
  for (const char* text : {
           "a = uniform(0, 1); b = 2; for i in 1:99 { for j in 1:3 { t = a; a = b; b = t + j } }; a - b / 2",
           "z = zeros(3); for i in 1:99 { for j in 1:3 { z[j] += uniform(0, z[4 - j] + 1) / i } }; z[2]",
           "s = sum(j in 1:3, normal(0, j)); while s < 4 limit 50 { s += sum(j in 1:2, exponential(j)) }; s",
           "z = zeros(3); for j in 1:3 { z[j] = j }; z[integer(1, 3)] = 7; z[1] + sum(i in 1:500, z[2] / i)",
           "z = zeros(2); for j in 1:2 { z[j] = uniform(0, 1) }; z[poisson(1)] = 1; z[1]",
       }) {
    EXPECT_LT(count_of(quickened(text, Runner::kInterpreter), Op::kLoop),
              count_of(checked({text}), Op::kLoop))
        << text;
  }
}

TEST(Quicken, LooksUpWhatIsSlowToFindFromTheCounter) {
  const char* const text = "a = normal(0, 1); sum(i in 3:400, (a - sin(i^2) - i / 7)^2 * (i + 1))";
  for (const Runner runner : {Runner::kCompiler, Runner::kInterpreter}) {
    const Model quick = quickened(text, runner);
    EXPECT_EQ(runs_of(quick, Op::kSin, false) + runs_of(quick, Op::kDivide, false), 0);
    EXPECT_EQ(runs_of(quick, Op::kLoad, false), 2 * 398);
  }
  const Model nested =
      quickened("sum(i in 1:50, sum(j in 1:50, sin(i * j) * uniform(0, 1)))", Runner::kCompiler);
  EXPECT_EQ(runs_of(nested, Op::kSin, false), 50 * 50);
}

TEST(Quicken, GivesACompilerOneProgramForAllTheValuesOfAParam) {
  const auto listing_at = [](const char* value) {
    const std::string text =
        fmt::format("param p = {}; prod(i in 1:20, 1 / (exp(p * i) + uniform(0, 1)))", value);
    return listing(quickened(text, Runner::kCompiler).program);
  };
  EXPECT_EQ(listing_at("0"), listing_at("0.25"));
}

}  // namespace
}  // namespace mcpi::model
