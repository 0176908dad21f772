// What a model's job reports: its bounds, warnings and tolerances.
#include <cmath>

#include "core/point_stream.h"
#include "core/spread.h"
#include "model/eval/evaluate.h"
#include "tests/support/jobs.h"
#include "tests/support/models.h"

namespace mcpi {
namespace {

using test::has_warning;
using test::model_request;
using test::run_inline;
using Code = Warning::Code;

Estimate run_to(Request request, std::optional<double> tolerance, std::optional<double> relative = {}) {
  request.tolerance = tolerance;
  request.relative_tolerance = relative;
  return run_inline(request);
}

TEST(ModelJob, TakesTwoToTheTwentiethSamplesByDefault) {
  const Estimate estimate = run_inline({.model = ModelRequest{{"x + y", {"x=0:1", "y=0:1"}}}});
  EXPECT_EQ(estimate.summary.samples, 1 << 20);
  EXPECT_EQ(estimate.dimensions, 2);
  EXPECT_FALSE(estimate.summary.hits);
}

TEST(ModelJob, AQuasiRandomBoundIsStudentsTOverTheReplicates) {
  const Request request = model_request("over x = 0:1; over y = 0:1; exp(x * y)", 1024, Sampler::kLattice);
  const model::Model model = model::compile({"over x = 0:1; over y = 0:1; exp(x * y)"});
  Spread means;
  Spread values;
  for (u64 replicate = 0; replicate < 16; ++replicate) {
    double sum = 0;
    for (u64 point = 0; point < 64; ++point) {
      const double value =
          model::evaluate(model, model_words({Sampler::kLattice, 1}, 2, replicate, point))[0];
      values.add(value);
      sum += value;
    }
    means.add(sum / 64);
  }
  const Result result = run_inline(request).summary.results.at(0);
  EXPECT_NEAR(result.value, means.mean, 1e-14);
  EXPECT_NEAR(result.replicate_variance.value_or(0) / means.variance(), 1, 1e-9);
  const double unskewed_side = std::min(result.value - result.lower, result.upper - result.value);
  EXPECT_NEAR(unskewed_side / std::sqrt(means.variance() / 16), 2.13145, 1e-5);
  EXPECT_NEAR(result.gain.value_or(0) * means.variance() * 64 / values.variance(), 1, 1e-9);
}

TEST(ModelJob, ReplicatesKeepTheirErrorAtAnyScale) {
  const std::vector<Result> results =
      run_inline(
          model_request(
              "f = exp(uniform(0, 1) * uniform(0, 1)); out a = f; out b = 1e-200 * f; out c = 1e200 * f",
              4096, Sampler::kSobol))
          .summary.results;
  for (const auto& [index, scale] : {std::pair{1, 1e-200}, std::pair{2, 1e200}}) {
    EXPECT_NEAR(results.at(index).standard_error / scale / results[0].standard_error, 1, 1e-9);
    EXPECT_NEAR(results.at(index).gain.value_or(0) / results[0].gain.value_or(1), 1, 1e-9);
    EXPECT_FALSE(results.at(index).replicate_variance);
  }
}

TEST(ModelJob, AReportOfADifferenceHasTheErrorOfTheDifference) {
  for (const Sampler sampler : {Sampler::kPhilox, Sampler::kSobol}) {
    const std::vector<Result> results =
        run_inline(
            model_request("z = normal(0, 1); u = exp(z); v = z + uniform(0, 1); out k = 2\n"
                          "out a = u; out b = v; out d = u - 2 * v; report r = mean(a) - mean(k) * mean(b)",
                          1 << 16, sampler))
            .summary.results;
    EXPECT_NEAR(results.at(4).value, results.at(3).value, 1e-13);
    EXPECT_NEAR(results.at(4).standard_error / results.at(3).standard_error, 1, 1e-9);
    EXPECT_NEAR(results.at(4).gain.value_or(1) / results.at(3).gain.value_or(1), 1, 1e-9);
  }
}

TEST(ModelJob, AReportIsNoSurerThanItsResults) {
  const Estimate estimate = run_to(
      model_request("over x = 0:1; out a = x; out b = x * (x > 2); report r = mean(a) + mean(b)", 4096), 0.1);
  EXPECT_EQ(estimate.summary.results.at(0).tolerance_met, true);
  EXPECT_EQ(estimate.summary.results.at(2).tolerance_met, false);
  EXPECT_THAT(estimate.summary.warnings,
              testing::Contains(testing::FieldsAre(Code::kNoHits, "r", testing::HasSubstr("'b'"), "samples",
                                                   testing::_, testing::IsEmpty())));
}

TEST(ModelJob, AReportThatIsUndefinedAtFirstMayRecover) {
  Request request = model_request(
      "over x = 0:1; out rare = x < 1e-4; out part = x * (x < 1e-4); report r = mean(part) / mean(rare)",
      kMaxSamples);
  request.history = true;
  const Estimate estimate = run_to(request, {}, 0.3);
  EXPECT_FALSE(estimate.summary.undefined);
  EXPECT_TRUE(test::agrees(estimate.summary.results.at(2), 5e-5));
  EXPECT_GT(estimate.history.at(0).results.at(0).value, 0);
}

TEST(ModelJob, ConstantsAndTheirReportsAreExact) {
  const Estimate estimate =
      run_inline(model_request("out a = 3; out b = 4; report r = mean(a) / mean(b)", 1000, Sampler::kSobol));
  EXPECT_EQ(estimate.stop_reason, StopReason::kSamples);
  EXPECT_EQ(estimate.summary.results.at(2).value, 0.75);
  EXPECT_THAT(estimate.summary.results, testing::Each(testing::Field(&Result::support, Support::kExact)));
  EXPECT_THAT([] { run_inline(model_request("param a = 0; 1 / a", 1)); },
              test::throws(Error::Kind::kBadInput, "inf"));
}

TEST(ModelJob, ARelativeToleranceIsNeverMetOnAHandfulOfHits) {
  for (const char* text : {"uniform(0, 1) < 1e-3", "max(uniform(0, 1) - 0.999, 0)"}) {
    const Estimate few = run_to(model_request(text, 10'000), {}, 10);
    EXPECT_EQ(few.tolerance_met, false);
    EXPECT_THAT(few.summary.warnings, has_warning(Code::kFewHits));
    EXPECT_EQ(run_to(model_request(text, 100'000), {}, 10).tolerance_met, true);
  }
}

// A run with a history makes every check.
TEST(ModelJob, PassesOverOnlyChecksThatWouldFail) {
  for (const char* text : {"exp(normal(0, 1))", "y = exponential(1); out m = y; report s = sd(y)"}) {
    Request request = model_request(text, kMaxSamples);
    const Estimate brisk = run_to(request, {}, 9e-4);
    request.history = true;
    EXPECT_GT(brisk.summary.samples, 4 << 20) << text;
    EXPECT_EQ(test::bits_of(brisk.summary), test::bits_of(run_to(request, {}, 9e-4).summary)) << text;
  }
}

TEST(ModelJob, AResultMayMeetEitherTolerance) {
  const Request request =
      model_request("z = normal(0, 1); out zero = z; out large = 1e6 * (10 + z)", 1 << 21);
  EXPECT_EQ(run_to(request, 0.02).tolerance_met, false);
  EXPECT_EQ(run_to(request, {}, 0.002).tolerance_met, false);
  EXPECT_EQ(run_to(request, 0.02, 0.002).stop_reason, StopReason::kTolerance);
}

TEST(ModelJob, AQuasiRandomRunReportsTheToleranceThatItMet) {
  const std::vector<Result> results =
      run_to(model_request("out a = 100 * exp(uniform(0, 1)); out k = 5", kMaxSamples, Sampler::kSobol), {},
             1e-4)
          .summary.results;
  EXPECT_NEAR(results.at(0).half_width() / results.at(0).value, 1e-4, 1e-15);
  EXPECT_EQ(results.at(1).half_width(), 0);
}

TEST(ModelJob, SamplesThatAllAgreeMeetNoTolerance) {
  for (const Sampler sampler : {Sampler::kPhilox, Sampler::kSobol}) {
    const Estimate estimate = run_to(model_request("over x = 0:1; 2 + (x < 1e-9)", 1 << 14, sampler), 1, 1);
    EXPECT_EQ(estimate.tolerance_met, false);
    EXPECT_THAT(estimate.summary.warnings, has_warning(Code::kNoSpread));
    EXPECT_TRUE(test::covers(estimate.summary.results.at(0), 2 + 1e-9));
  }
}

TEST(ModelJob, ReplicatesThatAgreeToRoundingNeedRangeOverTolerancePoints) {
  const Summary summary =
      run_to(model_request("over x = 0:1; 0.3 + 0.7 * (x < 0.5)", kMaxSamples, Sampler::kSobol), 1e-4 / 16)
          .summary;
  EXPECT_EQ(summary.samples, 16 * 8192 * 16);
  EXPECT_THAT(summary.warnings, has_warning(Code::kNoSpread));
}

TEST(ModelJob, SaysWhatThePrecisionCannotHold) {
  const auto warnings = [](const char* text, Precision precision, Sampler sampler = Sampler::kPhilox) {
    return run_inline(model_request(text, 1 << 16, sampler, precision)).summary.warnings;
  };
  EXPECT_THAT(warnings("exp(-2000 - uniform(0, 1))", Precision::kDouble), has_warning(Code::kUnderflow));
  EXPECT_THAT(warnings("exp(-720 - uniform(0, 1))", Precision::kDouble), has_warning(Code::kUnderflow));
  EXPECT_THAT(warnings("exp(-200 - uniform(0, 1))", Precision::kSingle), has_warning(Code::kUnderflow));
  EXPECT_THAT(warnings("exp(-200 - uniform(0, 1))", Precision::kDouble), testing::IsEmpty());
  EXPECT_THAT(warnings("max(normal(0, 1) - 9, 0)", Precision::kDouble),
              testing::Not(has_warning(Code::kUnderflow)));
  EXPECT_THAT(warnings("1e5 + uniform(0, 1)", Precision::kSingle), has_warning(Code::kResolution));
  EXPECT_THAT(warnings("1e5 + uniform(0, 1)", Precision::kDouble), testing::IsEmpty());
}

// The counts are those of a threshold that single precision has moved by 5 ulps.
TEST(ModelJob, AllowsForARoundedThresholdHoweverTheBoundIsMade) {
  constexpr double kTruth = 0.15865525393145705;
  const auto found = [&](Sampler sampler, u64 count) {
    Job job(make_plan(model_request("normal(0, 1) > 1", count, sampler, Precision::kSingle), {}), "");
    while (job.stop_reason({}) == StopReason::kNone) {
      const Job::Work work = job.take(count);
      const u64 points = work.slice.end - work.slice.begin;
      const auto before = [&](u64 point) {
        return static_cast<u64>((kTruth - 1.44e-7) * static_cast<double>(point));
      };
      const u64 hits = before(work.slice.end) - before(work.slice.begin);
      const double share = static_cast<double>(hits) / static_cast<double>(points);
      const u64 tiles = std::max<u64>(points / job.problem().model->tile_samples, 1);
      const Moments moments{points, hits, kAllFinite, 0, 1, share, static_cast<double>(hits) * (1 - share)};
      Tally tally;
      tally.levels.assign(work.slice.replicates, std::countr_zero(tiles));
      tally.moments.assign(work.slice.replicates, moments);
      job.deliver(work, tally);
    }
    return job.estimate({}, Seconds(1), StopReason::kSamples).summary;
  };
  for (const Summary& summary :
       {found(Sampler::kPhilox, u64{1} << 50), found(Sampler::kSobol, u64{1} << 34)}) {
    EXPECT_TRUE(test::covers(summary.results.at(0), kTruth));
    EXPECT_LT(summary.results.at(0).half_width(), 3e-7);
    EXPECT_THAT(summary.warnings, has_warning(Code::kResolution));
  }
}

TEST(ModelJob, SaysWhenAnEventIsTooRareForItsCoordinates) {
  constexpr u64 kCount = u64{1} << 33;
  Job job(make_plan(model_request("normal(0, 1) > 5.6", kCount), {}), "");
  const int level = std::countr_zero(kCount / job.problem().model->tile_samples);
  job.deliver(job.take(kCount),
              {.levels = {level}, .moments = {{kCount, 92, kAllFinite, 0, 1, 92.0 / kCount, 92}}});
  EXPECT_THAT(job.estimate({}, Seconds(1), StopReason::kSamples).summary.warnings,
              has_warning(Code::kResolution));
}

TEST(ModelJob, ForecastsByTheResultThatIsFurthestFromItsTolerance) {
  Request request = model_request("z = normal(0, 1); out a = 10 + z; out b = 1 + z; out k = 0", 1 << 14);
  request.forecast_relative_tolerance = 1e-3;
  const Estimate pilot = run_inline(request);
  EXPECT_NEAR(pilot.forecast.value_or(Seconds(0)).count() * pilot.rate / (1.96e3 * 1.96e3), 1, 0.1);
  request.model = ModelRequest{{"max(normal(0, 1) - 9, 0)"}};
  EXPECT_FALSE(run_inline(request).forecast);
}

TEST(ModelJob, TheHistoryHoldsWhatShorterRunsGive) {
  for (const Sampler sampler : {Sampler::kSfc32, Sampler::kSobol}) {
    Request request =
        model_request("exp(normal(0, 1))", sampler == Sampler::kSobol ? 1 << 20 : 50'000, sampler);
    request.history = true;
    const std::vector<Summary> history = run_inline(request).history;
    EXPECT_GT(history.size(), 16);
    for (const Summary& step : history) {
      EXPECT_EQ(test::bits_of(step),
                test::bits_of(run_inline(model_request("exp(normal(0, 1))", step.samples, sampler)).summary));
    }
  }
}

TEST(ModelJob, TheHistoryOfManyResultsThinsOutEvenly) {
  Request request = model_request("over x = 0:1; for k in 1:256 { out a[k] = k * x }", 1 << 14);
  request.history = true;
  const std::vector<Summary> history = run_inline(request).history;
  EXPECT_THAT(history.size(), testing::AllOf(testing::Gt(16), testing::Le(32)));
  EXPECT_EQ(history.front().samples, 16);
  EXPECT_GT(history.back().samples, 1 << 13);
}

TEST(ModelJob, SlicesStaySmallHoweverManyReplicatesThereAre) {
  Request request =
      model_request("over x = 0:1; for k in 1:8 { out a[k] = k * x }", u64{1} << 29, Sampler::kSobol);
  request.replicates = kMaxReplicates;
  Job job(make_plan(request, {}), "");
  EXPECT_EQ(job.take(1).slice.samples(), job.problem().model->tile_samples);
  while (job.has_work()) EXPECT_LE(job.take(u64{1} << 40).slice.replicates, 512);
}

TEST(ModelJob, RefusesAReportThatNeedsTooManyPairs) {
  for (const int results : {24, 1500}) {
    std::string text =
        fmt::format("over x = 0:1; for k in 1:{} {{ out a[k] = k * x }}; report r = 0", results);
    for (int k = 1; k <= results; ++k) text += fmt::format(" + mean(a[{}])", k);
    EXPECT_THAT([&] { run_inline(model_request(text, 1)); },
                test::throws(Error::Kind::kBadInput, "limit of 256 pairs"));
  }
}

}  // namespace
}  // namespace mcpi
