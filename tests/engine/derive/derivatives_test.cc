// That the bounds of derivatives and Sobol' indices hold, and what a run does where there is no derivative.
#include <fmt/ranges.h>

#include <cmath>
#include <numbers>

#include "tests/engine/state/states.h"
#include "tests/support/derivative_models.h"
#include "tests/support/models.h"

namespace mcpi {
namespace {

Request differentiating(const std::string& text, u64 samples = 1 << 16) {
  return test::Studied{.source = {.text = text, .derivatives = {"all"}}}.request(samples);
}

Summary summary_of(const std::string& text) { return test::run_inline(differentiating(text)).summary; }

TEST(Deriving, WarnsWhereTheMeanItselfJumps) {
  for (const char* text :
       {"param t = 3; poisson(2) >= t", "param t = 410.5; poisson(400) > t",
        "param a = 2; floor(a) + normal(0, 1)", "param m = 4; report q = median(poisson(m))"}) {
    const Summary summary = summary_of(text);
    EXPECT_THAT(summary.warnings, test::has_warning(Warning::Code::kNoDerivative)) << text;
    EXPECT_EQ(summary.results.at(1).support, Support::kNone) << text;
  }
}

TEST(Deriving, AQuantileBesideAnAtomIsRightOrWarns) {
  const double edge = std::erfc(-std::log(4) / std::numbers::sqrt2) / 2;
  for (const double share : {0.91, 0.916, 0.918, 0.93}) {
    Request request = differentiating(
        fmt::format("param d = 1; report q = quantile(min(max(lognormal(0, 1) - d, 0), 3), {})", share),
        1 << 20);
    for (u64 seed = 1; seed <= 4; ++seed) {
      request.seed = seed;
      const Result slope = test::run_inline(request).summary.results.at(1);
      const bool may_warn = std::abs(share - edge) < 0.005 && slope.support == Support::kNone;
      EXPECT_TRUE(may_warn || test::covers(slope, share < edge ? -1 : 0)) << share << " " << seed;
    }
  }
}

TEST(Deriving, FindsNoSlopeBetweenSuchJumps) {
  EXPECT_EQ(summary_of("param t = 2.5; poisson(2) >= t").results.at(1).value, 0);
  EXPECT_EQ(summary_of("param a = 2.1; floor(a)").results.at(1).value, 0);
}

TEST(Deriving, RefusesAParamThatCannotMove) {
  EXPECT_THAT([] { summary_of("param n = 6; integer(1, n)"); },
              test::throws(Error::Kind::kBadInput, "must be whole numbers"));
  EXPECT_THAT([] { summary_of("param k = 1; t = normal(zeros(3), 1); t[k]"); },
              test::throws(Error::Kind::kBadInput, "'k' cannot be moved"));
}

TEST(Deriving, StepsOneWayWhereSamplesFailTheOther) {
  const Summary summary = summary_of("param a = 0; assert(a * uniform(0, 1) >= 0); normal(a, 1) > 0");
  EXPECT_TRUE(test::agrees(summary.results.at(1), 0.3989423));
}

TEST(Deriving, ASlopeThatNeverVariesIsExact) {
  const Summary summary = summary_of(
      "param m = 1; out s = sum(normal(zeros(20) + m, 1)); out u = uniform(m, m + 1); out z = normal(0, 1)");
  EXPECT_THAT(summary.warnings, testing::IsEmpty());
  for (std::size_t i = 3; const double slope : {20, 1, 0}) {
    EXPECT_EQ(summary.results.at(i).support, Support::kExact);
    EXPECT_EQ(summary.results.at(i++).value, slope);
  }
}

TEST(Deriving, ATightToleranceGetsAStepWhoseBiasAllowsIt) {
  Request request = differentiating("param a = 0; normal(0, 1) > a", 1 << 28);
  request.sampler = Sampler::kSobol;
  request.relative_tolerance = 3e-4;
  const Estimate estimate = test::run_inline(request);
  EXPECT_EQ(estimate.tolerance_met, true);
  EXPECT_TRUE(test::covers(estimate.summary.results.at(1), -0.3989423));
}

// With this count, nearly every replicate has the same number of points past the kink.
TEST(Deriving, AQuasiRandomBoundAllowsForAJumpThatAllReplicatesRoundAlike) {
  Request request = differentiating("param k = 0.50001; u = uniform(0, 1); max(u - k, 0) + k * u", 1 << 14);
  request.sampler = Sampler::kSobol;
  for (u64 seed = 1; seed <= 10; ++seed) {
    request.seed = seed;
    EXPECT_TRUE(test::covers(test::run_inline(request).summary.results.at(1), 1e-5)) << seed;
  }
}

TEST(Deriving, WorksWithAdaptation) {
  Request request = differentiating("param t = 5; normal(0, 1) + gamma_dist(t, 1e-9) > t");
  request.adapt = true;
  const Result slope = test::run_inline(request).summary.results.at(1);
  EXPECT_TRUE(test::agrees(slope, -1.4867195e-6));
  EXPECT_LT(slope.half_width(), 0.2 * 1.4867195e-6);
}

TEST(Deriving, AStateIsTakenOnlyForTheSameDerivatives) {
  const std::string text = "param a = 0; param b = 1; normal(a, b) > 1";
  const std::string state = test::run_inline(differentiating(text)).state;
  const Request other = test::Studied{.source = {.text = text, .derivatives = {"a"}}}.request(1 << 17);
  for (const Request& request : {other, test::model_request(text, 1 << 17)})
    EXPECT_THAT(test::resuming(request, state), test::throws(Error::Kind::kBadState, "derivatives"));
}

TEST(Deriving, ForgedStepsGiveAnAnswerOrARefusal) {
  const std::string text = "param p = 0.5; bernoulli(p)";
  const std::string state = test::run_inline(differentiating(text)).state;
  for (std::size_t word = 0; word < 4; ++word) {
    for (const u64 forged : {u64{0}, u64{2}, std::bit_cast<u64>(1e300), ~u64{0}}) {
      const auto outcome = attempt([&] {
        test::resuming(differentiating(text, 1 << 17),
                       test::with_word(state, test::start_of(Tag::kSteps, state) + word, forged))();
        return true;
      });
      const Error* error = std::get_if<Error>(&outcome);
      EXPECT_TRUE(error == nullptr || error->kind() != Error::Kind::kFailed) << word << " " << forged;
    }
  }
}

class DerivativeCoverage : public testing::TestWithParam<test::Studied> {
 protected:
  // By result: the share of runs that covered. A warning is no excuse.
  static std::vector<double> shares(int seeds, u64 samples, Sampler sampler) {
    const std::vector<double>& truths = GetParam().truths;
    std::vector<double> covered(truths.size());
    Request request = GetParam().request(samples, sampler);
    for (int seed = 1; seed <= seeds; ++seed) {
      request.seed = seed;
      const Summary summary = test::run_inline(request).summary;
      const auto found = std::span(summary.results).last(truths.size());
      for (std::size_t i = 0; i < truths.size(); ++i) covered[i] += test::covers(found[i], truths[i]) ? 1 : 0;
    }
    for (double& each : covered) each /= seeds;
    return covered;
  }
};

TEST_P(DerivativeCoverage, OverAFewSeeds) {
  for (const Sampler sampler : {Sampler::kPhilox, Sampler::kSobol})
    EXPECT_THAT(shares(12, 1 << 14, sampler), testing::Each(testing::Ge(0.66))) << info(sampler).name;
}

TEST_P(DerivativeCoverage, DISABLED_InFull) {
  for (const Sampler sampler : {Sampler::kPhilox, Sampler::kSobol}) {
    const std::vector<double> covered = shares(1000, 1 << 17, sampler);
    fmt::print("{} {}: {}\n", GetParam().name, info(sampler).name, fmt::join(covered, " "));
    EXPECT_THAT(covered, testing::Each(testing::Ge(0.93)));
  }
}

INSTANTIATE_TEST_SUITE_P(Model, DerivativeCoverage, testing::ValuesIn(test::studied_models()),
                         [](const auto& each) { return each.param.name; });

}  // namespace
}  // namespace mcpi
