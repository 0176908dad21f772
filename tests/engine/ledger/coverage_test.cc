// How often the 95% interval covers pi, over seeds 1 to 2,000.
#include <numbers>

#include "tests/engine/ledger/covered_share.h"

namespace mcpi {
namespace {

double coverage(const Request& request) { return test::covered_share(request, std::numbers::pi, 2000); }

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
