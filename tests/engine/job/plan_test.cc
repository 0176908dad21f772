#include "engine/job/plan.h"

#include <cmath>

#include "tests/support/jobs.h"

namespace mcpi {
namespace {

auto planning(const Request& request, const Caps& caps = {}) {
  return [=] { make_plan(request, caps); };
}

TEST(Plan, RefusesBadInputByItsCause) {
  const std::pair<Request, const char*> cases[] = {
      {{.samples = 0}, "samples must be from 1 to 1e18"},
      {{.samples = kMaxSamples + 1}, "samples must be from 1 to 1e18"},
      {{.confidence = 0}, "confidence"},
      {{.confidence = 1}, "confidence"},
      {{.confidence = NAN}, "confidence"},
      {{.tolerance = -1}, "tolerance"},
      {{.relative_tolerance = 0}, "relative tolerance"},
      {{.forecast_relative_tolerance = -1}, "relative tolerance"},
      {{.tolerance = 0}, "tolerance"},
      {{.tolerance = NAN}, "tolerance"},
      {{.forecast_tolerance = INFINITY}, "tolerance"},
      {{.time = Seconds(-1)}, "time limit"},
      {{.sampler = Sampler::kSobol, .replicates = 1}, "replicates must be from 2"},
      {{.sampler = Sampler::kSobol, .replicates = kMaxReplicates + 1}, "replicates must be from 2"},
      {{.sampler = Sampler::kSobol, .anytime = true}, "pseudo-random"},
      {{.sampler = Sampler::kLattice, .generating_vector = {1, 4}}, "4, which is even"},
      {{.sampler = Sampler::kLattice, .generating_vector = {1}}, "each of 2 dimensions"},
      {{.generating_vector = {1, 3}}, "for the lattice sampler"},
  };
  for (const auto& [request, cause] : cases) {
    EXPECT_THAT(planning(request), test::throws(Error::Kind::kBadInput, cause));
  }
}

TEST(Plan, AnUnknownSamplerListsTheKnownOnes) {
  EXPECT_THAT([] { sampler_named("halton"); },
              test::throws(Error::Kind::kBadInput, "philox, sfc32, mrg31k3p, sobol, lattice"));
}

TEST(Plan, FillsInTheStopRules) {
  EXPECT_EQ(make_plan({}, {}).samples.value, 1'000'000'000);
  EXPECT_FALSE(make_plan({}, {}).time);
  EXPECT_EQ(make_plan({.time = Seconds(1)}, {}).samples.value, kMaxSamples);
  EXPECT_THAT(make_plan({.tolerance = 1e-9}, {}).time,
              testing::Optional(testing::Field(&Limit<Seconds>::value, Seconds(60))));
  EXPECT_FALSE(make_plan({.samples = 10, .tolerance = 1e-9}, {}).time);
}

TEST(Plan, DrawsAFreshSeedOnlyIfNoneIsGiven) {
  EXPECT_NE(make_plan({}, {}).problem.sampling.seed, make_plan({}, {}).problem.sampling.seed);
  EXPECT_EQ(make_plan({.seed = 0}, {}).problem.sampling.seed, 0);
}

TEST(Plan, RefusesWhatIsAskedPastACapAndCapsTheRest) {
  const Caps caps{1000, Seconds(5)};
  const auto refused = test::throws(Error::Kind::kBadInput, "caps a request at");
  EXPECT_THAT(planning({.samples = 1001}, caps), refused);
  EXPECT_THAT(planning({.sampler = Sampler::kSobol, .samples = 1000}, caps), refused);
  EXPECT_THAT(planning({.time = Seconds(6)}, caps), refused);

  const Plan open_ended = make_plan({.sampler = Sampler::kSobol, .tolerance = 1e-9}, caps);
  EXPECT_EQ(open_ended.samples.value, 512);
  EXPECT_EQ(open_ended.samples.reason, StopReason::kCap);
  EXPECT_THAT(open_ended.time, testing::Optional(testing::FieldsAre(Seconds(5), StopReason::kCap)));
}

}  // namespace
}  // namespace mcpi
