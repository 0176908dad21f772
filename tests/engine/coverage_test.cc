// How often the 95% interval covers pi, over seeds 1 to 2,000.
#include <algorithm>
#include <numbers>

#include "tests/support/jobs.h"

namespace mcpi {
namespace {

bool covers_pi(const Summary& summary) {
  return summary.results.at(0).lower <= std::numbers::pi && std::numbers::pi <= summary.results.at(0).upper;
}

// The share of runs in which every interval covers, those of the history included.
double coverage(Request request) {
  constexpr int kSeeds = 2000;
  int covered = 0;
  for (u64 seed = 1; seed <= kSeeds; ++seed) {
    request.seed = seed;
    const Estimate estimate = test::run_inline(request);
    covered += covers_pi(estimate.summary) && std::ranges::all_of(estimate.history, covers_pi);
  }
  const double share = static_cast<double>(covered) / kSeeds;
  fmt::print("coverage {}\n", share);
  return share;
}

class Coverage : public testing::TestWithParam<SamplerInfo> {};

TEST_P(Coverage, AtAFixedCount) {
  const double share = coverage({.sampler = GetParam().sampler, .samples = 1 << 17});
  EXPECT_GE(share, GetParam().quasi_random() ? 0.92 : 0.93);
  EXPECT_LE(share, 0.97);
}

TEST_P(Coverage, WhenStoppedByTolerance) {
  EXPECT_GE(coverage({.sampler = GetParam().sampler, .tolerance = GetParam().quasi_random() ? 1e-3 : 2e-2}),
            0.92);
}

INSTANTIATE_TEST_SUITE_P(Pi, Coverage, testing::ValuesIn(kSamplers),
                         [](const auto& sampler) { return std::string(sampler.param.name); });

TEST(AnytimeCoverage, HoldsAtEveryUpdateWhereAPlainIntervalDoesNot) {
  EXPECT_GE(coverage({.samples = 1 << 15, .anytime = true, .history = true}), 0.95);
  EXPECT_LE(coverage({.samples = 1 << 15, .history = true}), 0.7);
}

}  // namespace
}  // namespace mcpi
