#include "cpu/model/batch.h"

#include <cmath>
#include <string>
#include <vector>

#include "model/eval/evaluate.h"
#include "tests/cpu/model/each_target.h"
#include "tests/cpu/model/philox_source.h"
#include "tests/model/random_model.h"

namespace mcpi::cpu {
namespace {

constexpr int kTestBatch = 32;
constexpr u64 kRandomModels = 150;

// The share of values that differ from the scalar evaluator's. Two batches run, since the second starts
// with whatever the first left behind.
template <class T>
double share_that_differs(const model::Model& model, double tolerance) {
  const BoundProgram bound = bind_values(model.program, model.values);
  Batch<T> batch(bound, kTestBatch);
  PlainPhiloxSource source(11);
  double differences = 0;
  for (const u64 first : {0, 4096}) {
    batch.run(source, first);
    for (int lane = 0; lane < kTestBatch; ++lane) {
      const std::vector<double> truth =
          model::evaluate(model, source.words_of(first + lane, model.program.dimension));
      for (std::size_t i = 0; i < truth.size(); ++i) {
        const double value = batch.result(i)[lane];
        const bool close = std::abs(value - truth[i]) <= tolerance * (1 + std::abs(truth[i]));
        differences += !close && std::isnan(value) + std::isnan(truth[i]) != 2;
      }
    }
  }
  return differences / (2.0 * kTestBatch * static_cast<double>(model.program.results.size()));
}

using BatchTest = EachTarget;

TEST_P(BatchTest, MatchesTheScalarEvaluatorOnRandomModels) {
  for (u64 seed = 0; seed < kRandomModels; ++seed) {
    const model::Source source = model::random_model(seed).source;
    const model::Model model = model::compile(source);
    ASSERT_EQ(share_that_differs<double>(model, 1e-9), 0) << source.text;
    // In single precision a comparison now and then falls the other way.
    ASSERT_LT(share_that_differs<float>(model, 1e-3), 0.04) << source.text;
  }
}

TEST_P(BatchTest, SpreadsANanAsTheScalarEvaluatorDoes) {
  for (const char* text :
       {"over x = -1:1; if(x > 0, log(x), 0)", "over x = -1:1; sqrt(x) < 0.5", "a = [1, 2, 3]; a[poisson(2)]",
        "z = zeros(3); z[poisson(2)] = 1; z[1] + z[integer(1, 3)]", "poisson(normal(0, 40))"}) {
    const model::Model model = model::compile({text});
    EXPECT_EQ(share_that_differs<double>(model, 1e-12), 0) << text;
    EXPECT_EQ(share_that_differs<float>(model, 1e-5), 0) << text;
  }
}

MCPI_ON_EACH_TARGET(BatchTest);

TEST(RowLayout, ReusesRowsInALongProgram) {
  std::string text = "s = 0\n";
  for (int i = 0; i < 300; ++i) text += "s = sin(s + normal(0, 1))\n";
  EXPECT_LE(lay_out(model::compile({text + "s"}).program).rows, 4);
}

TEST(RowLayout, CountsOnlyTheRowsOfALoopThatDoesNearlyAllTheWork) {
  const auto layout_with = [](int passes) {
    std::string text = "a = normal(0, 1)\n";
    for (int i = 0; i < 20; ++i) text += fmt::format("out x{} = normal(0, 1)\n", i);
    return lay_out(model::compile({text + fmt::format("out s = sum(i in 1:{}, (a - i)^2)", passes)}).program);
  };
  EXPECT_LE(layout_with(5000).busy_rows, 4);
  EXPECT_GT(layout_with(5).busy_rows, 20);
}

}  // namespace
}  // namespace mcpi::cpu
