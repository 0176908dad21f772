// A job with a pilot: its bits however it is cut, its state, and its stop rules.
#include <cmath>

#include "cpu/cpu_backend.h"
#include "tests/engine/state/states.h"
#include "tests/support/faulty_backend.h"
#include "tests/support/models.h"

namespace mcpi {
namespace {

using test::run_inline;

class WithAPilot : public testing::TestWithParam<std::tuple<const char*, Sampler>> {
 protected:
  static Request request(u64 samples) {
    return test::model_request(std::get<0>(GetParam()), samples, std::get<1>(GetParam()));
  }
};

TEST_P(WithAPilot, ARunHasTheSameBitsHoweverItIsCutOrContinued) {
  const Request whole = request(600'001);
  const Estimate expected = run_inline(whole);
  for (const u64 slices : {1, 3, 5, 9, 23, 40}) {
    Request rest = whole;
    rest.history = slices % 3 == 0;
    rest.state = run_inline(rest, 1, slices).state;
    rest.seed.reset();
    const Estimate found = run_inline(rest, 1 << (10 + slices % 10));
    EXPECT_EQ(test::bits_of(found.summary), test::bits_of(expected.summary)) << slices;
    EXPECT_TRUE(found.state == expected.state) << slices;
  }
}

TEST_P(WithAPilot, AForgedStateGivesAnAnswerOrARefusal) {
  const Request asked = request(1 << 19);
  const std::string state = run_inline(request(1 << 18)).state;
  const std::size_t first = test::start_of(Tag::kLearned, state);
  for (std::size_t word = first; word < state.size() / sizeof(u64) - 1;
       word += word < first + 24 ? 1 : word / 3) {
    const auto forged = std::bit_cast<u64>(std::array{-1.0, HUGE_VAL, 0.0, 1e300}.at(word % 4));
    const auto outcome = attempt([&] {
      test::resuming(asked, test::with_word(state, word, forged))();
      return true;
    });
    if (const Error* error = std::get_if<Error>(&outcome)) {
      EXPECT_NE(error->kind(), Error::Kind::kFailed) << error->what();
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Job, WithAPilot,
                         testing::Combine(testing::Values(test::kStatisticsModel, test::kWeightedModel),
                                          testing::Values(Sampler::kPhilox, Sampler::kSobol)));

TEST(Pilot, ReplicatesThatAreAddedWholeKeepTheirBinsInAState) {
  Request request = test::model_request("report q = quantile(uniform(0, 1), 0.3)",
                                        3 * info(Sampler::kLattice).max_points, Sampler::kLattice);
  request.replicates = 2;
  request.state = run_inline(request).state;
  request.samples = 4 * info(Sampler::kLattice).max_points;
  const Summary continued = run_inline(request).summary;
  request.state.clear();
  EXPECT_EQ(test::bits_of(continued), test::bits_of(run_inline(request).summary));
  EXPECT_NEAR(continued.results.at(0).value, 0.3, 1e-5);
}

TEST(Pilot, LeavesTheRunItsOwnSamples) {
  const Estimate plain = run_inline(test::model_request("out y = exponential(1)", 5000));
  const Estimate piloted =
      run_inline(test::model_request("out y = exponential(1); report m = median(y)", 5000));
  EXPECT_FALSE(plain.pilot);
  EXPECT_EQ(piloted.summary.samples, 5000);
  EXPECT_DOUBLE_EQ(piloted.summary.results.at(0).value, plain.summary.results.at(0).value);
}

TEST(Pilot, AStateKnowsWhetherADistributionWasAskedFor) {
  Request request = test::model_request("normal(0, 1)", 1 << 16);
  const std::string plain = run_inline(request).state;
  request.distribution = true;
  EXPECT_THAT(test::resuming(request, plain), test::throws(Error::Kind::kBadState, "another model"));
}

TEST(Pilot, AToleranceBindsNoBin) {
  Request request = test::model_request("k = poisson(3); report m = median(k); report h = histogram(k, 9)",
                                        kMaxSamples, Sampler::kSobol);
  request.tolerance = 1e-9;
  const Estimate estimate = run_inline(request);
  EXPECT_EQ(estimate.stop_reason, StopReason::kTolerance);
  EXPECT_EQ(estimate.summary.results.at(0).half_width(), 0);
  EXPECT_FALSE(estimate.summary.results.at(1).tolerance_met);
}

TEST(Pilot, SendsItsStateAndObeysACancelAndATimeLimit) {
  Engine engine(test::only(std::make_unique<test::FaultyBackend>(test::Fault::kStall, 0)), {});
  Request request = test::model_request("report m = median(normal(0, 1))", 1000);
  const auto cancelled = std::make_shared<test::Recorder>();
  const JobId id = engine.submit(request, cancelled);
  const Estimate update = cancelled->first();
  EXPECT_TRUE(update.pilot && update.pilot->running);
  EXPECT_THAT(update.summary.results, testing::IsEmpty());
  EXPECT_EQ(engine.list().at(0).phase, JobStatus::Phase::kPilot);
  engine.cancel(id);
  EXPECT_EQ(cancelled->last().stop_reason, StopReason::kCancelled);

  request.time = Seconds(0.01);
  EXPECT_THAT([&] { test::submit(engine, request)->last(); },
              test::throws(Error::Kind::kCutShort, "pilot was still running"));
}

}  // namespace
}  // namespace mcpi
