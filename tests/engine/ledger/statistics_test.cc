// Statistics at the edges: where they must still be right, and where they must say that they may not be.
#include <cmath>

#include "tests/engine/ledger/covered_share.h"
#include "tests/support/jobs.h"
#include "tests/support/models.h"

namespace mcpi {
namespace {

using test::has_warning;
using testing::ElementsAre;
using testing::IsEmpty;
using Code = Warning::Code;

Summary summary_from(const std::string& text, u64 samples = 1 << 18, Sampler sampler = Sampler::kPhilox,
                     Precision precision = Precision::kDouble) {
  return test::run_inline(test::model_request(text, samples, sampler, precision)).summary;
}

// With no warning, within twice its bound, and that within a share of the truth.
void expect_right(const std::string& text, double truth, double share = 0.02, u64 samples = 1 << 18) {
  SCOPED_TRACE(text);
  const Summary summary = summary_from(text, samples);
  const Result& result = summary.results.at(0);
  EXPECT_NEAR(result.value, truth, 2 * result.half_width());
  EXPECT_LE(result.half_width(), share * std::abs(truth));
  EXPECT_THAT(summary.warnings, IsEmpty());
}

void expect_doubt(const std::string& text, Code code, u64 samples = 1 << 18) {
  SCOPED_TRACE(text);
  const Summary summary = summary_from(text, samples);
  EXPECT_THAT(summary.warnings, has_warning(code));
  EXPECT_EQ(summary.results.at(0).support, Support::kNone);
  EXPECT_FALSE(summary.undefined);
}

TEST(Statistics, ASmallSpreadKeepsItsDigitsAtAnyScale) {
  expect_right("report s = sd(normal(1e9, 1))", 1);
  expect_right("report s = sd(normal(1, 5e-8))", 5e-8);
  expect_right("report s = sd(normal(0, 1e-200))", 1e-200);
  expect_right("report s = sd(normal(0, 1e200))", 1e200);
  expect_right("x = normal(1e9, 1); report r = correlation(x, x + normal(0, 1))", std::sqrt(0.5));
  expect_right("report q = quantile(normal(1e9, 1), 0.975) - 1e9", 1.959964);
  expect_right("report q = quantile(normal(0, 1e-200), 0.975)", 1.959964e-200);
}

TEST(Statistics, QuantilesThatOthersHaveGotWrong) {
  expect_right("report q = quantile(pert(7.8, 7.9, 8), 0.95)", 7.962148925, 1e-4);
  expect_right("report q = median(truncated_normal(0, 1, 38, inf))", 38.01822375, 1e-5);
  expect_right("report q = quantile(if(bernoulli(6/102), 1500, 5), 0.95)", 1500, 0);
  expect_right("report q = quantile(binomial(5000, 0.998575), 0.0005)", 4983, 1e-3);
  expect_right("report q = log(quantile(gamma_dist(0.1, 1), 0.01))", -46.5504, 0.02);
}

TEST(Statistics, AQuantileIsThatOfTheRunsOwnSamples) {
  for (const char* draw : {"normal(0, 1)", "poisson(1e9)", "exp(normal(0, 30))", "max(normal(0, 1), 0)"}) {
    Request request =
        test::model_request(fmt::format("report q = quantile({}, [0.3, 0.52, 0.9])", draw), 400'000);
    const Summary summary = test::run_inline(request).summary;
    std::vector<double> values = test::rows_of(request);
    std::ranges::sort(values);
    for (std::size_t i = 0; const int rank : {120'000, 208'000, 360'000}) {
      const Result& result = summary.results.at(i++);
      EXPECT_NEAR(result.value, values[rank - 1], 0.05 * result.half_width()) << draw;
    }
  }
}

TEST(Statistics, AShortfallIsRightOnAtoms) {
  expect_right("report s = shortfall(integer(1, 10), 0.85)", (10 * 0.1 + 9 * 0.05) / 0.15);
  expect_right("report s = shortfall(bernoulli(0.5), 0.9)", 1, 0);
  expect_right("report s = shortfall(normal(0, 1), 0.975)", 2.337803);
}

TEST(Statistics, AMeanTakesAnyExpressionAndKeepsItsKindOfBound) {
  const Summary named = summary_from("out p = normal(0, 1) > 4");
  const Summary inline_argument = summary_from("report p = mean(normal(0, 1) > 4)");
  EXPECT_EQ(test::bits_of(inline_argument), test::bits_of(named));
}

TEST(Statistics, TooLittleEvidenceIsSaid) {
  expect_doubt("report q = quantile(normal(0, 1), 0.999)", Code::kFewHits, 10'000);
  expect_doubt("report s = shortfall(normal(0, 1), 0.995)", Code::kFewHits, 10'000);
  expect_doubt("report s = sd(exponential(1))", Code::kFewHits, 5);
  expect_doubt("report v = variance(student_t(2))", Code::kHeavyTail);
  expect_doubt("report s = shortfall(pareto(1, 1), 0.9)", Code::kHeavyTail);
  expect_doubt("x = normal(0, 1); report r = 1 / mean(x)", Code::kSmallDenominator);
  expect_doubt("x = normal(0, 1); report r = sd(x) / median(x)", Code::kSmallDenominator);
  for (const char* statistic : {"sd(y)", "median(y)", "shortfall(y, 0.9)", "correlation(y, normal(0, 1))"})
    expect_doubt(fmt::format("y = normal(0, 1) > 7; report r = {}", statistic), Code::kNoSpread);
  EXPECT_EQ(summary_from("report q = quantile(normal(0, 1), 1 - 1e-9)").results.at(0).upper, INFINITY);
}

TEST(Statistics, AStepOrAGapIsNotTakenForCertainty) {
  const auto coverage = [](const std::string& text, u64 samples, std::optional<double> tolerance,
                           double truth) {
    Request request = test::model_request(text, samples);
    request.tolerance = tolerance;
    return test::covered_share(request, truth, 40);
  };
  EXPECT_GE(coverage("report s = ceil(quantile(normal(100, 20), 0.99))", 10'000, {}, 147), 0.9);
  EXPECT_GE(coverage("report a = max(quantile(normal(0, 1), 0.99) - 2.3, 0)", 10'000, {}, 0.026348), 0.9);
  EXPECT_GE(coverage("report q = median(uniform(0, 1) + 20 * bernoulli(0.5))", 1 << 23, 0.1, 1), 0.9);
}

TEST(Statistics, ADecimalOnAnEdgeFallsToItsRight) {
  for (const Precision precision : {Precision::kDouble, Precision::kSingle}) {
    for (const char* text : {"integer(0, 9) / 10, 10, 0, 1", "integer(95, 104) / 100, 10, 0.95, 1.05",
                             "integer(-3, 6) * 0.1, 10, -0.3, 0.7"}) {
      const Summary summary =
          summary_from(fmt::format("report h = histogram({})", text), 1 << 14, Sampler::kPhilox, precision);
      for (const Result& bin : summary.results) EXPECT_NEAR(bin.value, 0.1, 0.02) << text;
    }
  }
}

TEST(Statistics, AProvablyConstantValueIsExactAndStillWarned) {
  const Summary summary = summary_from("param a = 3; report s = sd(a); report m = median(a)");
  EXPECT_EQ(summary.results.at(0).value, 0);
  EXPECT_EQ(summary.results.at(1).value, 3);
  EXPECT_EQ(summary.results.at(1).support, Support::kExact);
  EXPECT_THAT(summary.warnings, has_warning(Code::kNoSpread));
}

TEST(Statistics, RoundingIsNotTakenForAnAtom) {
  const Summary single =
      summary_from("report q = quantile(normal(1e7, 1), 0.9)", 1 << 18, Sampler::kPhilox, Precision::kSingle);
  EXPECT_TRUE(test::covers(single.results.at(0), 1e7 + 1.281552));
  EXPECT_THAT(single.warnings, has_warning(Code::kResolution));
  EXPECT_THAT(summary_from("report q = quantile(normal(1e16, 3), 0.9)").warnings,
              has_warning(Code::kResolution));
}

TEST(Statistics, AHistogramHoldsEverySampleOnce) {
  const Summary summary =
      summary_from("k = integer(-1, 50); report m = median(k); report h = histogram(k, 49, 0, 49)");
  const Histogram& histogram = summary.histograms.at(0);
  ASSERT_EQ(histogram.edges.size(), 50);
  double total = histogram.below.value + histogram.above.value;
  for (int bin = 0; bin < 49; ++bin) {
    const Result& result = summary.results.at(histogram.first_result + bin);
    EXPECT_EQ(histogram.edges[bin], bin);
    EXPECT_TRUE(test::agrees(result, (bin == 48 ? 2 : 1) / 52.0));
    total += result.value;
  }
  EXPECT_NEAR(total, 1, 1e-12);
  ASSERT_EQ(histogram.marks.size(), 1);
  EXPECT_EQ(histogram.marks[0].result, 0);
}

TEST(Statistics, APilotChoosesARangeThatShowsTheBody) {
  for (const char* draw :
       {"normal(0, 1)", "normal(1e9, 1e-3)", "student_t(1)", "exp(normal(0, 2))", "normal(0, 1e-250)"}) {
    for (const int bins : {1, 2, 30}) {
      const Summary summary = summary_from(fmt::format("report h = histogram({}, {})", draw, bins));
      const Histogram& histogram = summary.histograms.at(0);
      EXPECT_LE(histogram.below.value + histogram.above.value, 0.03) << draw;
      EXPECT_GE(std::ranges::count_if(summary.results, &Result::value), std::min(bins, 15) * 2 / 3) << draw;
    }
  }
  EXPECT_THAT(summary_from("report h = histogram(integer(1, 3), 3)").histograms.at(0).edges,
              ElementsAre(0.5, 1.5, 2.5, 3.5));
}

TEST(Statistics, BinsOfAnIntegralKeepTheirDigitsOverManyOrdersAndBothSigns) {
  for (const Sampler sampler : {Sampler::kPhilox, Sampler::kSobol}) {
    const Summary summary = summary_from(
        "over x = 0:40; report h = histogram(x, 20, 0, 40, -1e-100 * exp(-x))", 1 << 18, sampler);
    for (int bin = 0; bin < 20; ++bin) {
      const double truth = 1e-100 * std::exp(-2.0 * bin) * std::expm1(-2);
      EXPECT_TRUE(test::agrees(summary.results.at(bin), truth));
      EXPECT_LE(summary.results.at(bin).half_width(), -0.03 * truth);
    }
  }
}

TEST(Weights, MakeEveryStatisticThatOfTheWeightedDistribution) {
  const Summary summary = summary_from(
      "x = normal(0, 1); log_weight(-1e5 - (x - 2)^2 / 2); out m = x; report v = variance(x); report q = "
      "median(x)\n"
      "report s = shortfall(x, 0.5); report h = histogram(x, 1, 1, 9); report w = histogram(x, 1, 1, 9, x - "
      "1)");
  const double half_normal = std::sqrt(1 / std::numbers::pi);
  for (std::size_t i = 0; const double truth :
                          {1.0, 0.5, 1.0, 1 + half_normal, 0.5, half_normal / 2, -1e5 - 1 - std::log(2) / 2})
    EXPECT_TRUE(test::agrees(summary.results.at(i++), truth));
  EXPECT_EQ(summary.results.back().name, "log_evidence");
  EXPECT_NEAR(summary.effective_samples.value_or(0) / (1 << 18), std::sqrt(3) / 2 * std::exp(-2.0 / 3), 0.01);
  EXPECT_THAT(summary.warnings, IsEmpty());
}

TEST(Weights, TakeInTheVariablesOfIntegrationAndMayBeZero) {
  expect_right("over x = 0:inf; log_weight(-x); report m = median(x)", std::log(2));
  expect_right("x = normal(0, 1); if x < 0 { log_weight(-inf) }; out m = log(x)", -0.635181);
  expect_right("x = uniform(0, 1); for i in 1:100 { log_weight(log(x) / 100) }; x", 2.0 / 3);
  EXPECT_THAT(
      summary_from("x = normal(0, 1); log_weight(log(x > 7)); x").undefined.value_or(Error({}, "")).what(),
      testing::HasSubstr("-inf"));
}

TEST(Weights, TheirRoundingAndTheirFaultsAreTheirOwn) {
  const Summary single =
      summary_from("x = normal(0, 1); log_weight(-1e7 - 2 * x^2); report q = quantile(x, 0.9)", 1 << 18,
                   Sampler::kPhilox, Precision::kSingle);
  EXPECT_TRUE(test::covers(single.results.at(0), 1.281552 / std::sqrt(5)));
  EXPECT_THAT([] { summary_from("x = normal(0, 1); log_weight(log(x)); out m = x"); },
              test::throws(Error::Kind::kBadInput, "'log_weight' is NaN"));
}

TEST(Weights, AHandfulOfSamplesIsAWarningAndMeetsNoTolerance) {
  for (const Precision precision : {Precision::kDouble, Precision::kSingle}) {
    for (const u64 samples : {16, 1 << 21}) {
      Request request = test::model_request(
          "x = normal(zeros(3), 10); log_weight(-1e5 * sum(x^2)); out m = x[1]; report q = median(x[1]); "
          "report s = sd(x[1])",
          samples, Sampler::kPhilox, precision);
      request.tolerance = 1e9;
      const Estimate estimate = test::run_inline(request);
      EXPECT_THAT(estimate.summary.warnings, has_warning(Code::kUnevenWeights));
      EXPECT_EQ(estimate.tolerance_met, false);
      for (const Result& result : estimate.summary.results) EXPECT_EQ(result.upper, INFINITY) << result.name;
    }
  }
}

}  // namespace
}  // namespace mcpi
