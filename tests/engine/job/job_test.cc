#include "engine/job/job.h"

#include <algorithm>
#include <cmath>
#include <random>

#include "core/spread.h"
#include "cpu/count_hits.h"
#include "tests/support/jobs.h"

namespace mcpi {
namespace {

using test::has_warning;
using test::run_inline;

TEST(Job, ReportsPiWithWilsonsInterval) {
  const Estimate estimate = run_inline({.seed = 42, .samples = 1'000'000});
  const Result& pi = estimate.summary.results.at(0);
  EXPECT_EQ(estimate.stop_reason, StopReason::kSamples);
  EXPECT_EQ(pi.value, 3.143608);
  EXPECT_NEAR(pi.standard_error, 0.00164078, 1e-8);
  EXPECT_NEAR(pi.upper - pi.lower, 2 * 1.959964 * 0.00164078, 1e-7);
  EXPECT_THAT(estimate.summary.warnings, testing::IsEmpty());
}

TEST(Job, MergesTalliesInOrderWhateverOrderTheyCome) {
  const Request request{.seed = 1, .samples = 4'000'000, .tolerance = 3e-3};
  Job job(make_plan(request, {}), "");
  std::vector<Job::Work> work;
  while (job.has_work()) work.push_back(job.take(50'000));
  std::ranges::shuffle(work, std::mt19937(1));
  for (const Job::Work& part : work) job.deliver(part, {cpu::count_hits(job.problem().sampling, part.slice)});
  EXPECT_EQ(job.stop_reason({}), StopReason::kTolerance);
  EXPECT_EQ(job.estimate({}, Seconds(1), StopReason::kTolerance).state, run_inline(request).state);
}

TEST(Job, TakesNoMoreWorkWhileOneSliceIsFarBehind) {
  Job job(make_plan({}, {}), "");
  const Job::Work late = job.take(1);
  int ahead = 0;
  for (; job.has_work() && ahead < 100'000; ++ahead) job.deliver(job.take(1), {{1}});
  EXPECT_LE(ahead, 1024);
  EXPECT_TRUE(job.has_work(/*slots=*/1000));
  job.deliver(late, {{1}});
  EXPECT_TRUE(job.has_work());
}

TEST(Job, AToleranceStopsAtTheSameCountForAnySliceSize) {
  for (const SamplerInfo& sampler : kSamplers) {
    const Request request{
        .sampler = sampler.sampler, .seed = 5, .tolerance = sampler.quasi_random() ? 2e-4 : 5e-3};
    const Estimate coarse = run_inline(request, u64{1} << 40);
    EXPECT_EQ(coarse.stop_reason, StopReason::kTolerance);
    EXPECT_EQ(coarse.tolerance_met, true);
    EXPECT_EQ(run_inline(request, 9000).state, coarse.state) << sampler.name;
  }
}

// A run with a history makes every check.
TEST(Job, PassesOverOnlyChecksThatWouldFail) {
  for (u64 seed = 0; seed < 20; ++seed) {
    Request request{.sampler = Sampler::kSfc32, .seed = seed, .anytime = seed % 4 == 3};
    (seed % 2 == 0 ? request.tolerance : request.relative_tolerance) =
        2e-3 * (1 + 0.1 * static_cast<double>(seed));
    const Estimate brisk = run_inline(request, u64{1} << 40, 32);
    request.history = true;
    const Estimate thorough = run_inline(request, u64{1} << 40);
    EXPECT_EQ(brisk.stop_reason, StopReason::kTolerance) << seed;
    EXPECT_EQ(brisk.summary.samples, thorough.summary.samples) << seed;
    EXPECT_GT(thorough.history.size(), 64);
  }
}

TEST(Job, AQuasiRandomRunThatMeetsItsToleranceReportsItAsTheBound) {
  const Estimate estimate = run_inline({.sampler = Sampler::kSobol, .seed = 1, .tolerance = 1e-3});
  EXPECT_NEAR(estimate.summary.half_width(), 1e-3, 1e-15);
}

TEST(Job, ARelativeToleranceIsAShareOfPi) {
  const Estimate estimate = run_inline({.seed = 1, .relative_tolerance = 1e-3});
  EXPECT_EQ(estimate.summary.results.at(0).tolerance_met, true);
  EXPECT_NEAR(estimate.summary.half_width(), 3.05e-3, 1e-4);
}

TEST(Job, TheFirstRuleMetEndsTheRun) {
  const Estimate short_of_it = run_inline({.seed = 1, .samples = 5000, .tolerance = 1e-6});
  EXPECT_EQ(short_of_it.stop_reason, StopReason::kSamples);
  EXPECT_EQ(short_of_it.tolerance_met, false);
  EXPECT_EQ(run_inline({.seed = 1, .samples = 5000, .tolerance = 0.5}).stop_reason, StopReason::kTolerance);
  EXPECT_EQ(run_inline({.seed = 1, .tolerance = 1e-6}, 1000, 100, {.samples = 5000}).stop_reason,
            StopReason::kCap);
}

TEST(Job, TimeEndsARunOnlyOnceItHasAnEstimate) {
  Job job(make_plan({.time = Seconds(1)}, {}), "");
  EXPECT_EQ(job.stop_reason(Seconds(2)), StopReason::kNone);
  job.deliver(job.take(1), {{1}});
  EXPECT_EQ(job.stop_reason(Seconds(0.5)), StopReason::kNone);
  EXPECT_EQ(job.stop_reason(Seconds(2)), StopReason::kTime);
}

TEST(Job, AStoppedRunEqualsARunOfItsCount) {
  for (const SamplerInfo& sampler : kSamplers) {
    const Summary stopped = run_inline({.sampler = sampler.sampler, .seed = 3}, 4096, 7).summary;
    EXPECT_EQ(stopped.samples, sampler.quasi_random() ? 4 * 4096 : 7 * 4096);
    const Summary exact =
        run_inline({.sampler = sampler.sampler, .seed = 3, .samples = stopped.samples}).summary;
    EXPECT_EQ(stopped.hits, exact.hits);
    EXPECT_EQ(stopped.results.at(0).upper, exact.results.at(0).upper);
  }
}

TEST(Job, AQuasiRandomBoundComesFromTheReplicates) {
  // 19 replicates of a lattice are 16 that grew together and 3 that were added.
  for (const auto& [sampler, slice] : {std::pair{Sampler::kSobol, Slice{0, 4096, 0, 16}},
                                       std::pair{Sampler::kLattice, Slice{0, 1 << 20, 0, 19}}}) {
    Spread spread;
    for (const u64 hits : cpu::count_hits({sampler, 9}, slice)) {
      spread.add(4 * static_cast<double>(hits) / static_cast<double>(slice.end));
    }
    const Summary summary =
        run_inline({.sampler = sampler, .seed = 9, .samples = slice.samples() - 5}, 300'000).summary;
    const Result& pi = summary.results.at(0);
    EXPECT_EQ(summary.replicates, slice.replicates);
    EXPECT_THAT(summary.warnings, has_warning(Warning::Code::kCountRounded));
    EXPECT_NEAR(pi.value, spread.mean, 1e-14);
    EXPECT_NEAR(pi.standard_error / std::sqrt(spread.variance() / slice.replicates), 1, 1e-9);
    EXPECT_NEAR(pi.gain.value_or(0) * spread.variance() * static_cast<double>(slice.end), 2.6968, 0.01);
  }
}

TEST(Job, TwoSeedsGiveAQuasiRandomSamplerTwoResults) {
  for (const Sampler sampler : {Sampler::kSobol, Sampler::kLattice}) {
    const Result one = run_inline({.sampler = sampler, .seed = 1, .samples = 1 << 20}).summary.results.at(0);
    const Result two = run_inline({.sampler = sampler, .seed = 2, .samples = 1 << 20}).summary.results.at(0);
    EXPECT_NE(one.value, two.value);
    EXPECT_GT(std::min(one.standard_error, two.standard_error), 0);
  }
}

TEST(Job, SaysWhenTheSamplesCannotSupportABound) {
  EXPECT_THAT(run_inline({.seed = 1, .samples = 5}).summary.warnings, has_warning(Warning::Code::kFewHits));
  EXPECT_THAT(
      run_inline({.sampler = Sampler::kSobol, .seed = 1, .replicates = 4, .samples = 4096}).summary.warnings,
      has_warning(Warning::Code::kFewReplicates));
  EXPECT_THAT(run_inline({.seed = 1, .replicates = 4, .samples = 4096}).summary.warnings,
              has_warning(Warning::Code::kUnusedOption));
}

TEST(Job, ReplicatesThatAgreeMeetAToleranceOnlyOnceAPointWeighsLess) {
  Job job(make_plan({.sampler = Sampler::kSobol, .tolerance = 1e-3}, {}), "");
  while (job.has_work()) {
    const Job::Work work = job.take(1 << 20);
    job.deliver(work, {std::vector<u64>(16, work.slice.end - work.slice.begin)});
  }
  const Summary summary = job.estimate({}, Seconds(1), StopReason::kTolerance).summary;
  EXPECT_EQ(summary.samples, 16 * 4096);
  EXPECT_THAT(summary.warnings, has_warning(Warning::Code::kNoSpread));
}

TEST(Job, TheHistoryHoldsWhatShorterRunsGive) {
  const Estimate estimate = run_inline({.seed = 8, .samples = 100'000, .history = true});
  ASSERT_GT(estimate.history.size(), 50);
  for (const Summary& step : estimate.history) {
    EXPECT_EQ(step.hits, run_inline({.seed = 8, .samples = step.samples}).summary.hits);
  }
}

TEST(Job, ForecastsTheSamplesThatAToleranceTakes) {
  for (const auto& [sampler, tolerance] : {std::pair{Sampler::kSfc32, 1e-3}, std::pair{Sampler::kSobol, 2e-5},
                                           std::pair{Sampler::kLattice, 8e-6}}) {
    const Estimate pilot =
        run_inline({.sampler = sampler, .seed = 1, .samples = 1 << 20, .forecast_tolerance = tolerance});
    const double forecast = pilot.forecast.value_or(Seconds(0)).count() * pilot.rate;
    const auto taken = static_cast<double>(
        run_inline({.sampler = sampler, .seed = 1, .tolerance = tolerance}).summary.samples);
    EXPECT_NEAR(std::log2(forecast / taken), 0, info(sampler).quasi_random() ? 2 : 0.2) << info(sampler).name;
  }
}

}  // namespace
}  // namespace mcpi
