// Devices that lack something, as played by one that lacks nothing.
#include "tests/gpu/opencl/device.h"
#include "tests/support/jobs.h"
#include "tests/support/language_models.h"
#include "tests/support/models.h"
#include "tests/support/plain_tally.h"

namespace mcpi::gpu::opencl {
namespace {

class OpenClLimits : public OnDevice {
 protected:
  void take_away_doubles() { facts.doubles = facts.wide_atomics = facts.exact_division = false; }

  void expect_refusal(const Request& request, const std::string& words) const {
    Engine engine(test::only(open()), {});
    EXPECT_THAT([&] { test::submit(engine, request)->last(); }, test::throws(Error::Kind::kNoDevice, words));
  }

  static Request in_single(const std::string& text, u64 samples = 1 << 10) {
    return test::model_request(text, samples, Sampler::kPhilox, Precision::kSingle);
  }
};

TEST_F(OpenClLimits, WithoutDoublesPiHasItsCount) {
  take_away_doubles();
  EXPECT_EQ(run({{Sampler::kPhilox, 42}}, {0, 1'000'000}).hits.at(0), 785902);
}

TEST_F(OpenClLimits, WithoutDoublesSinglePrecisionMatchesTheScalarEvaluator) {
  take_away_doubles();
  for (std::size_t turn = 0;
       const char* name : {"asian", "basket", "heston_barrier", "keister", "strikes", "delta"}) {
    SCOPED_TRACE(name);
    const Problem problem =
        test::problem_of(test::example(name).source, {kSamplers.at(turn++).sampler, 9}, Precision::kSingle);
    const Slice slice = test::far_slice(problem, 300);
    test::expect_plain_tally(problem, slice, run(problem, slice));
  }
}

TEST_F(OpenClLimits, WithoutDoublesSumsKeepSevenDigitsAtAnyScale) {
  take_away_doubles();
  const Request request = in_single(
      "z = normal(0, 1); out tiny = 1e-30 * exp(z); out huge = 1e30 * exp(z); out narrow = 1e3 + z; out "
      "chance = z > 1\n"
      "report ratio = mean(narrow) / mean(chance)",
      1 << 20);
  Engine engine(test::only(open()), {});
  const std::vector<Result> found = test::submit(engine, request)->last().summary.results;
  const std::vector<Result> expected = test::run_inline(request).summary.results;
  ASSERT_EQ(found.size(), expected.size());
  for (std::size_t i = 0; i < found.size(); ++i) {
    EXPECT_NEAR(found[i].value / expected[i].value, 1, 3e-7) << found[i].name;
    EXPECT_NEAR(found[i].standard_error / expected[i].standard_error, 1, 1e-5) << found[i].name;
  }
}

TEST_F(OpenClLimits, WithoutDoublesTheRestIsRefusedByName) {
  take_away_doubles();
  expect_refusal(test::model_request("normal(0, 1)", 1 << 10),
                 "no double precision, which a model that is not run in single");
  expect_refusal(in_single("poisson(3)"), "which 'poisson' needs");
  expect_refusal(in_single("gamma_dist(3, 1)"), "which 'gamma_dist' needs");
  expect_refusal(in_single("truncated_normal(0, 1, 2, 3)"), "which 'truncated_normal' needs");
  expect_refusal(in_single("norminv(uniform(0, 1))"), "which 'norminv' needs");
  expect_refusal(in_single("out z = normal(0, 1); report q = quantile(z, 0.9)"), "a quantile or a histogram");
  expect_refusal(in_single("a = [1, 2, 3]; sum(i in 1:5, a[floor(i / 2) + 1] * normal(0, 1))"), "an index");
}

TEST_F(OpenClLimits, WithoutWideAtomicsOnlyBinsAreRefused) {
  facts.wide_atomics = false;
  expect_refusal(test::model_request(test::kStatisticsModel, 1 << 10), "no 64-bit atomic operations");
  EXPECT_EQ(run(test::problem_of({"normal(0, 1)"}, {}), {0, 10}).moments.at(0).count, 10);
}

TEST_F(OpenClLimits, WithoutExactDivisionWholeQuotientsAndRootsAreWhole) {
  facts.exact_division = false;
  const Problem problem = test::problem_of(
      {"a = floor(uniform(1, 4000)); b = floor(uniform(1, 4000))\n"
       "out wrong = (a * b / b != a) + (sqrt(a * a) != a) + (a / (0 * b) < 1e38) + (sqrt(0 * a) != 0)"},
      {}, Precision::kSingle);
  const Slice slice{0, problem.model->tile_samples};
  const Moments wrong = run(problem, slice).moments.at(0);
  EXPECT_EQ(wrong.first_not_finite, kAllFinite);
  EXPECT_EQ(wrong.nonzero, 0);
}

TEST_F(OpenClLimits, TablesThatWouldNotFitAreRefused) {
  facts.memory = 16 << 20;
  expect_refusal(test::model_request("z = sort(normal(zeros(2000), 1)); z[7]", 16),
                 "too little memory for the model's tables");
}

TEST_F(OpenClLimits, LittleMemoryMakesMoreLaunchesAndTheSameBits) {
  Request request = test::model_request(test::kWeightedModel, 1 << 20, Sampler::kSobol);
  Engine roomy(test::only(open()), {});
  facts.memory = 16 << 20;
  std::unique_ptr<Backend> little = open();
  const Backend& watched = *little;
  Engine cramped(test::only(std::move(little)), {});
  EXPECT_TRUE(test::submit(cramped, request)->last().state == test::submit(roomy, request)->last().state);
  EXPECT_LT(watched.memory_used(), facts.memory / 2);
}

}  // namespace
}  // namespace mcpi::gpu::opencl
