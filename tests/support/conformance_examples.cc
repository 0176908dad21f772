// The files in examples/ against values found another way. tests/model/examples_test.cc says how.
#include <cmath>

#include "tests/support/conformance.h"
#include "tests/support/jobs.h"
#include "tests/support/models.h"

namespace mcpi::test {
namespace {

Request example_request(const std::string& name, u64 samples, Sampler sampler = Sampler::kPhilox) {
  return {.model = example(name), .sampler = sampler, .seed = 1, .samples = samples};
}

}  // namespace

TEST_P(Conformance, TheExamplesGiveTheirValues) {
  struct Known {
    const char* name;
    u64 samples;
    double value;
    double error;
  };
  constexpr Known kKnown[] = {
      {"asian", 1 << 14, 5.8368476, 1e-7},
      {"basket", 1 << 17, 9.30788, 0.00005},
      {"delta", 1 << 17, 0.636809, 1e-6},
      {"heston_barrier", 1 << 12, 5.5671, 0.0002},
      {"keister", 1 << 16, -71.6332342802251, 0},
      {"poisson", 1 << 12, 1, 0},
      {"product_peak", 1 << 16, 133.462432982422, 0},
      {"queue", 1 << 10, 3.95, 0.005},
  };
  for (const auto& [name, samples, value, error] : kKnown) {
    for (const Sampler sampler : {Sampler::kPhilox, Sampler::kLattice}) {
      const Request request = example_request(name, affords(1'000'000'000) ? 16 * samples : samples, sampler);
      EXPECT_TRUE(agrees(summary_of(request).results.at(0), value, error))
          << name << " with " << info(sampler).name;
    }
  }
}

TEST_P(Conformance, TwentyStrikesSayWhichOneHeldUpTheRun) {
  Request request = example_request("strikes", 1 << 16);
  request.relative_tolerance = 0.5;
  const Estimate estimate = submit(engine(), request)->last();
  EXPECT_EQ(estimate.tolerance_met, false);
  ASSERT_EQ(estimate.summary.results.size(), 20);
  for (const Result& result : estimate.summary.results) {
    EXPECT_EQ(result.tolerance_met, result.name != "price[1000]") << result.name;
  }
  EXPECT_TRUE(agrees(estimate.summary.results[9], 5.8368476, 1e-7));
  EXPECT_THAT(estimate.summary.warnings,
              testing::Contains(testing::FieldsAre(Warning::Code::kNoHits, "price[1000]", testing::_,
                                                   testing::_, testing::_, testing::_)));
}

TEST_P(Conformance, APosteriorKeepsTrueErrorsAtTinyLikelihoods) {
  for (const SamplerInfo& sampler : kSamplers) {
    const Summary summary = summary_of(example_request("posterior", 1 << 15, sampler.sampler));
    EXPECT_TRUE(agrees(summary.results.at(0), 2.24354e-177, 1e-182)) << sampler.name;
    EXPECT_TRUE(agrees(summary.results.at(2), 5.259755, 1e-6)) << sampler.name;
    EXPECT_LT(summary.results.at(0).standard_error, 1e-178);
    EXPECT_LT(summary.results.at(2).standard_error, 0.002);
  }
  Request single = example_request("posterior", 1 << 10);
  single.model = ModelRequest{example("posterior").source, Precision::kSingle};
  EXPECT_THAT([&] { summary_of(single); }, throws(Error::Kind::kBadInput, "underflow single precision"));
}

TEST_P(Conformance, AFailureProbabilityHasAnUpperBoundUntilEnoughHaveFailed) {
  constexpr double kProbability = 9.8963e-7;
  Request request = example_request("failure", 10'000);
  request.relative_tolerance = 0.05;
  const Summary early = summary_of(request);
  EXPECT_EQ(early.results.at(0).value, 0);
  EXPECT_NEAR(early.results.at(0).upper, 3.84e-4, 1e-6);
  EXPECT_THAT(early.warnings, has_warning(Warning::Code::kNoHits));

  request.samples = kMaxSamples;
  if (!affords(1'000'000'000)) return;
  if (!affords(1'000'000'000'000)) request.relative_tolerance = 0.25;
  const Result failure = summary_of(request).results.at(0);
  EXPECT_EQ(failure.tolerance_met, true);
  EXPECT_TRUE(agrees(failure, kProbability));
}

TEST_P(Conformance, SobolPadsTheQueueAndSaysSo) {
  const Summary summary = summary_of(example_request("queue", 1024, Sampler::kSobol));
  EXPECT_TRUE(agrees(summary.results.at(0), 3.95, 0.005));
  EXPECT_THAT(summary.warnings, has_warning(Warning::Code::kPadded));
}

}  // namespace mcpi::test
