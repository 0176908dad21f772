// Integrals with known values, and inputs that have broken other integrators.
#include <cmath>

#include "tests/support/conformance.h"
#include "tests/support/jobs.h"
#include "tests/support/models.h"

namespace mcpi::test {

using Code = Warning::Code;

TEST_P(Conformance, EverySamplerFindsTheKnownIntegrals) {
  for (const Integral& integral : known_integrals()) {
    for (const SamplerInfo& sampler : kSamplers) {
      const Summary summary = summary_of(model_request(integral.text, 1 << 19, sampler.sampler));
      const Result& result = summary.results.at(0);
      EXPECT_TRUE(agrees(result, integral.value)) << integral.name << " with " << sampler.name;
      EXPECT_LT(result.standard_error, 0.05 * std::abs(integral.value)) << integral.name;
    }
    const Request single = model_request(integral.text, 1 << 17, Sampler::kPhilox, Precision::kSingle);
    EXPECT_TRUE(agrees(summary_of(single).results.at(0), integral.value)) << integral.name;
  }
}

TEST_P(Conformance, HeavyTailsGetAWarningAndOrdinaryOnesDoNot) {
  EXPECT_THAT(summary_of(model_request("over x[30] = 0:1; prod(j in 1:30, 3 * x[j]^2)", 1 << 20)).warnings,
              has_warning(Code::kHeavyTail));
  const Summary singular = summary_of(model_request("over x = 0:1; log(x) / sqrt(x)", 1 << 20));
  EXPECT_NEAR(singular.results.at(0).value, -4, 0.2);
  EXPECT_THAT(singular.warnings, has_warning(Code::kHeavyTail));
  for (const Integral& integral : known_integrals()) {
    EXPECT_THAT(summary_of(model_request(integral.text, 1 << 20)).warnings, testing::IsEmpty())
        << integral.name;
  }
}

TEST_P(Conformance, SobolPointsFormANetForEverySeed) {
  Request request = model_request("over x = 0:1; over y = 0:1; x < 0.25 and y < 0.25", 256, Sampler::kSobol);
  for (u64 seed = 1; seed <= 50; ++seed) {
    request.seed = seed;
    const Summary summary = summary_of(request);
    EXPECT_EQ(summary.results.at(0).value, 1.0 / 16);
    EXPECT_THAT(summary.warnings, has_warning(Code::kNoSpread));
  }
}

TEST_P(Conformance, AQuasiRandomCountIsRoundedUpAndSaysSo) {
  const Summary summary = summary_of(model_request("over x = 0:1; x * exp(x)", 1000, Sampler::kSobol));
  EXPECT_EQ(summary.samples, 1024);
  EXPECT_NEAR(summary.results.at(0).value, 1, 0.002);
  EXPECT_THAT(summary.warnings, has_warning(Code::kCountRounded));
}

TEST_P(Conformance, ReplicatesAreAddedOnceTheyAreFull) {
  for (const Sampler sampler : {Sampler::kLattice, Sampler::kSobol}) {
    Request request =
        model_request("over x = 0:1; over y = 0:1; x^2 + y^2 < 1", 3 * info(sampler).max_points, sampler);
    if (sampler == Sampler::kSobol && !affords(3 * info(sampler).max_points)) continue;
    request.replicates = 2;
    for (const double value : {std::atan(1), 4 * std::atan(1)}) {
      const Summary summary = summary_of(request);
      EXPECT_EQ(summary.replicates, 3);
      EXPECT_NEAR(summary.results.at(0).value, value, 2e-4);
      request.model.reset();  // Then pi itself.
    }
  }
}

TEST_P(Conformance, SinglePrecisionKeepsNormalsFiniteAndSumsExact) {
  const u64 draws = affords(1'000'000'000) ? 1'000'000'000 : 1'000'000;
  const auto single = [&](const char* text, u64 samples) {
    return summary_of(model_request(text, samples, Sampler::kPhilox, Precision::kSingle)).results.at(0);
  };
  EXPECT_TRUE(agrees(single("sum(i in 1:64, normal(0, 1))", draws / 64), 0));
  EXPECT_TRUE(agrees(single("over x = 0:1; x", draws), 0.5));
  if (affords(1'000'000'000'000)) {
    EXPECT_TRUE(agrees(single("normal(0, 1) > 5", 1'000'000'000'000), 2.866516e-7));
  }
}

TEST_P(Conformance, EachResultKeepsItsOwnScale) {
  const char* text =
      "over x = 0:1; out a = x; out b = 1e60 * x; out c = 1e-200 * x; out d = 1e200 * x; out e = 1e9 + x; "
      "out z = 0";
  const std::vector<Result> results = summary_of(model_request(text, 1'000'000)).results;
  const std::pair<double, double> means_and_scales[] = {
      {0.5, 1}, {5e59, 1e60}, {5e-201, 1e-200}, {5e199, 1e200}, {1e9 + 0.5, 1}};
  for (std::size_t i = 0; const auto& [mean, scale] : means_and_scales) {
    EXPECT_TRUE(agrees(results.at(i), mean));
    EXPECT_NEAR(results.at(i++).standard_error / scale, 2.887e-4, 1e-6);
  }
  EXPECT_EQ(results.at(5).value, 0);
  EXPECT_EQ(results.at(5).support, Support::kExact);
}

TEST_P(Conformance, RangesMayBeReversedEmptyOrInfinite) {
  EXPECT_EQ(summary_of(model_request("over x = 0:-1; 1", 1000)).results.at(0).value, -1);
  EXPECT_EQ(summary_of(model_request("over x = 2:2; 1", 1000)).results.at(0).value, 0);
  const char* density = "over x = -inf:-1.54835; exp(-x^2 / 2) / sqrt(2 * pi)";
  EXPECT_NEAR(summary_of(model_request(density, 1 << 18, Sampler::kSobol)).results.at(0).value, 0.0607690262,
              1e-6);
}

TEST_P(Conformance, AConstantIsExactAtOnce) {
  const Estimate estimate = submit(engine(), {.model = ModelRequest{{"3.14"}}, .tolerance = 1e-9})->last();
  EXPECT_EQ(estimate.stop_reason, StopReason::kTolerance);
  EXPECT_EQ(estimate.summary.samples, 1);
  EXPECT_EQ(estimate.summary.results.at(0).value, 3.14);
  EXPECT_EQ(estimate.summary.half_width(), 0);
  EXPECT_THAT(estimate.summary.warnings, testing::IsEmpty());
}

TEST_P(Conformance, ANanNeverCountsAsZero) {
  EXPECT_THAT([&] { summary_of(model_request("over x = 0:1; log(x - 0.5)", 1000)); },
              throws(Error::Kind::kBadInput, "is NaN at x = 0."));
}

TEST_P(Conformance, ABallThatNoSampleHitsGetsAWarningAndABound) {
  const Summary summary =
      summary_of(model_request("over x[20] = -1:1; sum(j in 1:20, x[j]^2) <= 1", 1'000'000));
  EXPECT_THAT(summary.warnings, has_warning(Code::kNoHits));
  EXPECT_TRUE(covers(summary.results.at(0), 0.0258));
}

TEST_P(Conformance, ReplicatesThatAgreeOnAStepDoNotStopTheRun) {
  Request request = model_request("over x = 0:1; x < 100.02 / 1024", kMaxSamples, Sampler::kSobol);
  request.tolerance = 1e-6;
  const Result result = summary_of(request).results.at(0);
  EXPECT_EQ(result.tolerance_met, true);
  EXPECT_TRUE(covers(result, 0.09767578125)) << result.value;
}

TEST_P(Conformance, ARelativeToleranceOnZeroEndsAtTheBudget) {
  summary_of(model_request("over x = -5:5; sin(x)", 1));  // Compiling it may take longer than the budget.
  Request request = model_request("over x = -5:5; sin(x)", kMaxSamples);
  request.relative_tolerance = 1e-3;
  request.time = Seconds(0.1);
  const Estimate estimate = submit(engine(), request)->last();
  EXPECT_EQ(estimate.stop_reason, StopReason::kTime);
  EXPECT_EQ(estimate.tolerance_met, false);
}

}  // namespace mcpi::test
