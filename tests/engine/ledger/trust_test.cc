// How often a run is confidently wrong on integrands that hide their mass, and how often it doubts smooth
// ones. docs/error-bounds.md has the table that the full form prints.
#include <cmath>
#include <map>

#include "tests/support/jobs.h"
#include "tests/support/models.h"

namespace mcpi {
namespace {

constexpr std::array kJudgedSamplers = {Sampler::kPhilox, Sampler::kSobol, Sampler::kLattice};

struct Hard {
  const char* name;
  const char* text;
  double truth;
  std::optional<double> tolerance;
  std::optional<double> relative_tolerance;
  u64 budget = 1 << 24;  // For a tolerance that may never be met.
};

// Several are recast from public bug reports against other integrators.
const Hard kHard[] = {
    {"wide_range", "over x = 0:1e4; exp(-x^2)", 0.88622693, 1e-3},
    {"peak_in_10",
     "over x[10] = 0:1; exp(-100 * sum(i in 1:10, (x[i] - 0.5)^2)) * (100 / pi)^5",
     1,
     1e-2,
     {},
     1 << 22},
    {"spike", "over x = 0:1; x + 2e-6 / pi / ((x - 0.625)^2 + 4e-12)", 1.4999973, {}, 0.05, 1 << 26},
    {"far_peak", "over x = -inf:inf; x * normpdf(x - 800)", 800, 1e-3},
    {"huge_range", "over x = -1e8:1e8; exp(-abs(x)) / 2", 1, 1e-3},
    {"normals_in_100", "over v[100] = -5:5; prod(i in 1:100, normpdf(v[i]))", 0.99994267, 1e-3, {}, 1 << 18},
    {"pareto", "uniform(0, 1)^(-1 / 1.5)", 3, {}, 0.1},
    {"arcsine", "over x = -1:1; 1 / sqrt(1 - x^2)", 3.141592653589793, {}, 1e-2},
    {"long_call",
     "exp(-0.5) * max(100 * exp(-1.3 + 0.6 * sqrt(10) * normal(0, 1)) - 100, 0)",
     73.769986,
     {},
     1e-2},
};

// The mean half-widths that 0.2.0 gives at 2^16 samples over seeds 1 to 400, for each sampler in turn.
const std::map<std::string, std::array<double, 3>> kReleasedWidths = {
    {"oscillatory", {0.004887, 0.0002491, 0.001314}},
    {"corner_peak", {6.697e-06, 3.855e-06, 1.291e-05}},
    {"gaussian", {0.00138, 1.972e-05, 7.486e-05}},
    {"discontinuous", {0.6906, 0.151, 0.358}},
    {"keister_3", {0.01729, 0.0003341, 0.000341}},
    {"keister_25", {2757, 680.9, 1016}},
    {"distance", {0.002128, 2.865e-06, 7.81e-07}},
    {"call", {0.1127, 0.001664, 0.001503}},
    {"ball", {0.09082, 0.04733, 0.07648}},
};

// Each is a share of all the runs, or a mean over them.
struct Record {
  double warned = 0;
  double met = 0;
  double wrong = 0;      // Unwarned, or with its tolerance met, and the truth outside the interval.
  double far_wrong = 0;  // Likewise, and over three half-widths away.
  double half_width = 0;
};

Record record_of(Request request, double truth, u64 seeds) {
  Record record;
  const double share = 1 / static_cast<double>(seeds);
  for (u64 seed = 1; seed <= seeds; ++seed) {
    request.seed = seed;
    const Estimate estimate = test::run_inline(request);
    const Result& result = estimate.summary.results.at(0);
    const bool warned = !estimate.summary.warnings.empty();
    const bool confident = estimate.tolerance_met.value_or(!warned);
    record.warned += share * warned;
    record.met += share * estimate.tolerance_met.value_or(false);
    record.wrong += share * (confident && !test::covers(result, truth));
    record.far_wrong += share * (confident && std::abs(result.value - truth) > 3 * result.half_width());
    record.half_width += share * result.half_width();
  }
  fmt::print("{} to 2^{}: warned {:.2f}%, met {:.2f}%, wrong {:.2f}%, far {:.2f}%\n",
             info(request.sampler).name, std::countr_zero(request.samples.value_or(1)), 100 * record.warned,
             100 * record.met, 100 * record.wrong, 100 * record.far_wrong);
  return record;
}

class HardCoverage : public testing::TestWithParam<std::tuple<Hard, Sampler>> {
 protected:
  static const Hard& hard() { return std::get<Hard>(GetParam()); }
  static Request request_for(u64 samples) {
    return test::model_request(hard().text, samples, std::get<Sampler>(GetParam()));
  }

  static void expect_an_honest_count(u64 samples, u64 seeds) {
    EXPECT_LE(record_of(request_for(samples), hard().truth, seeds).wrong, 0.08);
  }

  static void expect_an_honest_tolerance(u64 budget, u64 seeds) {
    Request request = request_for(budget);
    request.tolerance = hard().tolerance;
    request.relative_tolerance = hard().relative_tolerance;
    const Record record = record_of(request, hard().truth, seeds);
    EXPECT_LE(record.wrong, 0.08);
    EXPECT_LE(record.far_wrong, 0.01);
  }
};

TEST_P(HardCoverage, AtACount) { expect_an_honest_count(1 << 16, 100); }
TEST_P(HardCoverage, AtATolerance) { expect_an_honest_tolerance(hard().budget / 8, 13); }

// scripts/test --full runs these.
TEST_P(HardCoverage, DISABLED_AtCountsInFull) {
  for (const u64 samples : {1 << 16, 1 << 20}) expect_an_honest_count(samples, 400);
}
TEST_P(HardCoverage, DISABLED_AtAToleranceInFull) { expect_an_honest_tolerance(hard().budget, 400); }

INSTANTIATE_TEST_SUITE_P(Trust, HardCoverage,
                         testing::Combine(testing::ValuesIn(kHard), testing::ValuesIn(kJudgedSamplers)),
                         [](const auto& each) {
                           return fmt::format("{}_{}", std::get<Hard>(each.param).name,
                                              mcpi::info(std::get<Sampler>(each.param)).name);
                         });

class SmoothCoverage : public testing::TestWithParam<test::Integral> {};

TEST_P(SmoothCoverage, IsSeldomDoubtedAndHardlyWiderThanInTheRelease) {
  for (std::size_t i = 0; const Sampler sampler : kJudgedSamplers) {
    const Record record =
        record_of(test::model_request(GetParam().text, 1 << 16, sampler), GetParam().value, 400);
    const double widening = record.half_width / kReleasedWidths.at(GetParam().name).at(i++);
    fmt::print("  {:.3f} times as wide\n", widening);
    EXPECT_LE(record.warned, 0.02) << info(sampler).name;
    EXPECT_LE(widening, 1.15) << info(sampler).name;
  }
}

TEST_P(SmoothCoverage, DISABLED_IsSeldomDoubtedInFull) {
  for (const Sampler sampler : kJudgedSamplers) {
    const Request request = test::model_request(GetParam().text, 1 << 20, sampler);
    EXPECT_LE(record_of(request, GetParam().value, 400).warned, 0.02) << info(sampler).name;
  }
}

INSTANTIATE_TEST_SUITE_P(Trust, SmoothCoverage,
                         testing::ValuesIn(test::known_integrals().begin(), test::known_integrals().end()),
                         [](const auto& integral) { return std::string(integral.param.name); });

}  // namespace
}  // namespace mcpi
