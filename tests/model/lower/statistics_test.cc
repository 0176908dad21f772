// What statistics and weights make of a model's results.
#include <gmock/gmock.h>

#include <cmath>

#include "tests/model/helpers.h"

namespace mcpi::model {
namespace {

using testing::ElementsAre;

template <class Named>
std::vector<std::string> all_names(const std::vector<Named>& all) {
  std::vector<std::string> names(all.size());
  std::ranges::transform(all, names.begin(), &Named::name);
  return names;
}

Model for_rows(const std::string& text) { return compile({text}, Aim::kRows); }

TEST(StatisticArguments, AreMadeOnceAndNamedForTheirReader) {
  const Model model = for_rows(
      "x = uniform(0, 1); assert(x < 2); y = 3 * x; report a = sd(y) / mean(y); out shown = x\n"
      "report b = median(x); report c = covariance(x + 1, shown * 4); log_weight(log(x))");
  EXPECT_THAT(all_names(model.program.results),
              ElementsAre("shown", "y", "x", "argument of c", "argument 2 of c", "log_weight"));
  EXPECT_THAT(all_names(checked({"x = normal(0, 1); out a = x; report m = median(x)"}).program.results),
              ElementsAre("a"));
  EXPECT_NEAR(results_at(model, {0.5})[4], 2, 1e-9);
}

TEST(StatisticArguments, AResultWinsOverAVariableAndAVariableOverAReport) {
  const Model model =
      for_rows("a = uniform(0, 1); out a = 10 * a; b = a; report b = sd(a + 1); report c = sd(b)");
  EXPECT_THAT(results_at(model, {0.5}), testing::Pointwise(testing::DoubleNear(1e-6), {5.0, 6.0, 0.5}));
}

TEST(StatisticArguments, TablesGoCellByCellAndSharesMakeColumns) {
  const Model model = checked(
      {"t = normal(zeros(2), 1); report q = quantile(t, [0.1, 0.2, 0.3]); report c = covariance(t, t[2])"});
  EXPECT_THAT(all_names(model.program.reports),
              ElementsAre("q[1,1]", "q[1,2]", "q[1,3]", "q[2,1]", "q[2,2]", "q[2,3]", "c[1]", "c[2]"));
  EXPECT_EQ(model.program.reports[4].statistics[0],
            (Statistic{.kind = Statistic::Kind::kQuantile, .x = 1, .share = 0.2}));
  EXPECT_EQ(model.program.reports[6].statistics[0], (Statistic{Statistic::Kind::kCovariance, 0, 1}));
}

TEST(StatisticArguments, SurviveALoopOfManyResults) {
  const Model model = for_rows(
      "x = uniform(0, 1); report first = sd(x + 1); for k in 1:1000 { out a[k] = k * x; report s[k] = "
      "mean(a[k]) }\n"
      "report last = correlation(a[7], x + 2)");
  const std::vector<double> values = results_at(model, {0.5});
  ASSERT_EQ(values.size(), 1002);
  EXPECT_NEAR(values[model.program.reports.front().statistics[0].x], 1.5, 1e-6);
  EXPECT_NEAR(values[model.program.reports.back().statistics[0].x], 3.5, 1e-6);
  EXPECT_NEAR(values[model.program.reports.back().statistics[0].y], 2.5, 1e-6);
}

TEST(StatisticArguments, OnlyAnIntegrandTakesTheVolume) {
  EXPECT_THAT(results_at(for_rows("over x = 0:4; out m = x; report h = histogram(m, 2, 0, 4, x^2)"), {0.5}),
              testing::Pointwise(testing::DoubleNear(1e-6), {8.0, 2.0, 16.0}));
}

TEST(LogWeight, AddsUpThroughBranchesLoopsAndFunctions) {
  const Model model = for_rows(
      "def observe(v) { log_weight(v); v }; x = uniform(0, 1); if x > 0.5 { log_weight(100) }\n"
      "for i in 1:50 { log_weight(x) }; observe(1000)");
  EXPECT_NEAR(results_at(model, {0.25}).back(), 1012.5, 1e-6);
  EXPECT_NEAR(results_at(model, {0.75}).back(), 1137.5, 1e-6);
  EXPECT_EQ(results_at(for_rows("x = normal(0, 1); log_weight(log(x > 0)); log_weight(log(x))"), {0.1})[0],
            -INFINITY);
}

TEST(StatisticNames, StayFreeForTheUsersOwn) {
  EXPECT_EQ(
      value_of(
          "sd = 2; median = 3; log_weight = 4; def variance(a) = a^2; variance(sd) + median + log_weight"),
      11);
}

TEST(Distributions, AreOfTheResultsOrElseOfTheArguments) {
  for (const char* text : {"out y = normal(0, 1)", "y = normal(0, 1); log_weight(y); report m = mean(y)"}) {
    EXPECT_THAT(all_names(compile({text}, Aim::kDistributions).program.reports),
                testing::IsSupersetOf(
                    {"sd(y)", "quantile(y, 0.05)", "median(y)", "quantile(y, 0.95)", "histogram(y)[20]"}));
  }
  EXPECT_THAT([] { compile({"over x = 0:1; x"}, Aim::kDistributions); },
              testing::ThrowsMessage<Error>(testing::HasSubstr("integrals")));
}

}  // namespace
}  // namespace mcpi::model
