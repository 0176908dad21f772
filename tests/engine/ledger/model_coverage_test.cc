// How often a model's 95% interval covers the truth, over seeds 1 to 1,000.
#include <cmath>

#include "tests/engine/ledger/covered_share.h"
#include "tests/support/models.h"

namespace mcpi {
namespace {

using test::model_request;

double model_coverage(const Request& request, double truth) {
  return test::covered_share(request, truth, 1000);
}

class IntegralCoverage : public testing::TestWithParam<test::Integral> {};

TEST_P(IntegralCoverage, AtAFixedCount) {
  for (const Sampler sampler : {Sampler::kPhilox, Sampler::kSobol, Sampler::kLattice}) {
    const double share =
        model_coverage(model_request(GetParam().text, GetParam().enough_samples, sampler), GetParam().value);
    EXPECT_GE(share, 0.91) << info(sampler).name;
    if (sampler == Sampler::kPhilox) {
      EXPECT_LE(share, 0.975);
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Model, IntegralCoverage,
                         testing::ValuesIn(test::known_integrals().begin(), test::known_integrals().end()),
                         [](const auto& integral) { return std::string(integral.param.name); });

// The two results have a correlation of 0.99, so a bound that left it out would cover every time.
constexpr const char* kTiltedMean =
    "over x = 0:1; over y = 0:1; weight = 1e-177 * exp(x + 3 * y)\n"
    "out total = weight; out moment = (2 + x) * weight; report tilted = mean(moment) / mean(total)";
const double kTiltedValue = 2 + 1 / std::expm1(1.0);

TEST(ModelCoverage, OfAReportWithEverySampler) {
  for (const SamplerInfo& sampler : kSamplers) {
    const double share = model_coverage(model_request(kTiltedMean, 1 << 12, sampler.sampler), kTiltedValue);
    EXPECT_GE(share, 0.91) << sampler.name;
    EXPECT_LE(share, 0.98) << sampler.name;
  }
}

TEST(ModelCoverage, WhenStoppedByARelativeTolerance) {
  for (const Sampler sampler : {Sampler::kPhilox, Sampler::kSobol, Sampler::kLattice}) {
    Request request = model_request(kTiltedMean, kMaxSamples, sampler);
    request.relative_tolerance = sampler == Sampler::kPhilox ? 2e-2 : 1e-3;
    EXPECT_GE(model_coverage(request, kTiltedValue), 0.91) << info(sampler).name;
  }
}

TEST(ModelCoverage, AnytimeBoundsHoldAtEveryUpdateWherePlainOnesDoNot) {
  Request request = model_request("exponential(1)", 1 << 10);
  request.history = true;
  EXPECT_LE(model_coverage(request, 1), 0.75);
  request.anytime = true;
  EXPECT_GE(model_coverage(request, 1), 0.95);
}

}  // namespace
}  // namespace mcpi
