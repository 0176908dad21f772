// Models whose samples look sound while their arithmetic, or their author, has slipped.
#include <cmath>

#include "tests/support/jobs.h"
#include "tests/support/models.h"

namespace mcpi {
namespace {

using Code = Warning::Code;

Summary summary_of(const std::string& text, Sampler sampler = Sampler::kPhilox,
                   Precision precision = Precision::kDouble) {
  return test::run_inline(test::model_request(text, 1 << 16, sampler, precision)).summary;
}

std::string variance_by_moments(std::string_view draw) {
  return fmt::format("x = {}; out a = x; out b = x^2; report v = mean(b) - mean(a)^2", draw);
}

TEST(Doubts, AReportThatCancelsCoversItsMeansRounding) {
  const std::pair<std::string, double> cases[] = {
      {variance_by_moments("normal(1e9, 1)"), 1},
      {variance_by_moments("normal(1, 5e-8)"), 2.5e-15},
      {variance_by_moments("uniform(-1e12 - 1, -1e12)"), 1.0 / 12},
      {"z = normal(0, 1); out a = z; out b = z + 1e-11 * exponential(1); report d = mean(b) - mean(a)",
       1e-11},
  };
  for (const auto& [text, truth] : cases) {
    for (const Sampler sampler : {Sampler::kPhilox, Sampler::kSobol}) {
      const Summary summary = summary_of(text, sampler);
      EXPECT_TRUE(test::covers(summary.results.back(), truth)) << text;
    }
    EXPECT_THAT(summary_of(text).warnings, test::has_warning(Code::kResolution)) << text;
  }
  const std::string single = variance_by_moments("normal(1e4, 1)");
  EXPECT_TRUE(test::covers(summary_of(single, Sampler::kPhilox, Precision::kSingle).results.back(), 1));
  EXPECT_THAT(summary_of(variance_by_moments("normal(10, 1)")).warnings, testing::IsEmpty());
}

TEST(Doubts, AReportThatCancelsMeetsNoFinerTolerance) {
  Request request = test::model_request(variance_by_moments("normal(1, 5e-8)"), 1 << 21);
  request.relative_tolerance = 1e-2;
  EXPECT_EQ(test::run_inline(request).tolerance_met, false);
}

TEST(Doubts, AVolumeNeedNotFitADouble) {
  const std::pair<const char*, double> cases[] = {
      {"over v[200] = 0:0.01; 1e200", 1e-200},
      {"over v[155] = 0:0.01; 1e300", 1e-10},
      {"over v[201] = 0.01:0; 1e200", -1e-202},
      {"over v[200] = 0:100; 1e-300", 1e100},
      {"param w = 1e-200; over x = 0:w; over y = 0:w; over z = 0:1e300; 7", 7e-100},
  };
  for (const auto& [text, truth] : cases)
    EXPECT_NEAR(summary_of(text).results.at(0).value / truth, 1, 1e-13) << text;
  EXPECT_TRUE(test::agrees(summary_of("over v[200] = 0:0.01; 1e202 * v[7]").results.at(0), 5e-201));
  EXPECT_TRUE(test::agrees(
      summary_of("over x = 0:1; over y = 0:x; over v[200] = 0:0.01; 1e200").results.at(0), 5e-201));
  EXPECT_THAT([] { summary_of("over v[200] = 0:0.01; 1"); },
              test::throws(Error::Kind::kBadInput, "about 1e-400 underflows"));
}

TEST(Doubts, AWideIntegerWarnsTheResultsThatRestOnIt) {
  for (const char* draw :
       {"integer(0, 3 * 2^30 - 1)", "integer(0, 1e12)", "integer(0, 1e9 + integer(0, 1))"}) {
    const Summary summary =
        summary_of(fmt::format("t = zeros(2); t[integer(1, 2)] = {}\n"
                               "out wide = mod(t[1], 3) == 1; out narrow = integer(1, 6)",
                               draw));
    ASSERT_THAT(summary.warnings, testing::SizeIs(1)) << draw;
    EXPECT_EQ(summary.warnings[0].code, Code::kResolution);
    EXPECT_EQ(summary.warnings[0].result, "wide");
  }
  EXPECT_TRUE(test::covers(summary_of("mod(integer(0, 3 * 2^30 - 1), 3) == 1").results.at(0), 1.0 / 3));
  EXPECT_TRUE(test::covers(summary_of("mod(integer(0, 2^40), 2)").results.at(0), 0.5));
  EXPECT_TRUE(test::agrees(summary_of("integer(0, 1e12) / 1e12").results.at(0), 0.5));
  for (const char* even : {"integer(0, 1e12) / 1e12", "mod(integer(0, 2^32 - 1), 3)",
                           "mod(1e6 * integer(0, 999999) + integer(0, 999999), 3)"}) {
    EXPECT_THAT(summary_of(even).warnings, testing::IsEmpty()) << even;
  }
}

TEST(Doubts, AVariableThatIsNeverReadIsNamedWithItsLine) {
  const std::pair<const char*, const char*> cases[] = {
      {"x = normal(0, 1)\npayoff = 100 + x\n  - 40 * x^2",
       "line 2, column 1: 'payoff' is set and never read"},
      {"total = 0; for i in 1:10 { totl = total + normal(1, 1) }; out t = total",
       "line 1, column 28: 'totl'"},
      {"a = 0; b = 0\nfor i in 1:3 { a += i; b = b + a }; a", "line 1, column 8: 'b'"},
      {"t = zeros(2); t[1] = 2; 5", "'t'"},
  };
  for (const auto& [text, words] : cases) {
    const Summary summary = summary_of(text);
    ASSERT_THAT(summary.warnings, testing::SizeIs(1)) << text;
    EXPECT_EQ(summary.warnings[0].code, Code::kUnusedVariable);
    EXPECT_THAT(summary.warnings[0].message, testing::HasSubstr(words));
  }
  EXPECT_THAT(
      summary_of("param p = 1; over x = 0:1; _skipped = uniform(0, 1); k = 2; for i in 1:k { out y[i] = i }")
          .warnings,
      testing::IsEmpty());
}

TEST(Doubts, AnUnsupportedBoundMeetsNoToleranceButWilsonsDoes) {
  const auto met = [](const char* text, Sampler sampler = Sampler::kPhilox) {
    Request request = test::model_request(text, 1 << 16, sampler);
    request.tolerance = 100;
    return test::run_inline(request).tolerance_met;
  };
  EXPECT_EQ(met("uniform(0, 1) < 1e-4"), true);
  EXPECT_EQ(met("uniform(0, 1) < 1e-4", Sampler::kSobol), false);
  EXPECT_EQ(met("2 * (uniform(0, 1) < 1e-4)"), false);
  EXPECT_EQ(met("1 + 2 * (uniform(0, 1) < 1e-4)"), false);
  EXPECT_EQ(met("out p = uniform(0, 1) < 1e-4; report r = 2 * mean(p)"), false);
  EXPECT_EQ(met("uniform(0, 1)^-0.9"), false);
  EXPECT_EQ(met("exp(-720 - uniform(0, 1))"), false);
}

// The hits pass 30 here, yet nearly all of them are next to nothing.
TEST(Doubts, HitsOfVeryDifferentSizesAreNoSupport) {
  for (const Sampler sampler : {Sampler::kPhilox, Sampler::kLattice}) {
    Request request = test::model_request("over x = -1.5e6:1.5e6; exp(-abs(x)) / 2", 1 << 16, sampler);
    for (u64 seed = 1; seed <= 100; ++seed) {
      request.seed = seed;
      EXPECT_EQ(test::run_inline(request).summary.results.at(0).support, Support::kNone) << seed;
    }
  }
}

TEST(Doubts, ReplicatesThatComeToAgreeKeepTheBoundThatTheyHad) {
  Request request = test::model_request("over x = 0:1; x^2", 1 << 20, Sampler::kSobol);
  ASSERT_THAT(test::run_inline(request).summary.warnings, test::has_warning(Code::kNoSpread));
  request.tolerance = 1e-6;
  const Estimate unbroken = test::run_inline(request);
  EXPECT_EQ(unbroken.stop_reason, StopReason::kTolerance);
  EXPECT_THAT(unbroken.summary.warnings, testing::IsEmpty());
  EXPECT_TRUE(test::covers(unbroken.summary.results.at(0), 1.0 / 3));
  request.state = unbroken.state;
  EXPECT_EQ(test::run_inline(request).stop_reason, StopReason::kTolerance);
}

TEST(Doubts, ALongTailThatStopsOnAToleranceIsGivenThatMuchRoom) {
  const auto half_width = [](const char* text) {
    Request request = test::model_request(text, 1 << 24);
    request.tolerance = 0.1;
    return test::run_inline(request).summary.half_width();
  };
  EXPECT_NEAR(half_width("uniform(0, 1)^-0.4"), 0.1, 1e-12);
  EXPECT_LT(half_width("exponential(1)"), 0.003);
}

TEST(Doubts, AToleranceWaitsForACountThatTheCostSets) {
  const auto stop = [](const char* text, u64 samples) {
    Request request = test::model_request(text, samples);
    request.tolerance = 100;
    const Estimate estimate = test::run_inline(request);
    EXPECT_EQ(estimate.tolerance_met, true);
    return estimate.summary.samples;
  };
  EXPECT_EQ(stop("uniform(0, 1)", kMaxSamples), 1 << 20);
  EXPECT_EQ(stop("uniform(0, 1)", 5000), 5000);
  EXPECT_THAT(stop("sum(i in 1:2000, normal(0, 1))", kMaxSamples),
              testing::AllOf(testing::Ge(1024), testing::Le(1 << 14)));
}

}  // namespace
}  // namespace mcpi
