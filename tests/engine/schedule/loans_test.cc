// Bulky jobs, whose books are kept off the strand.
#include <future>

#include "cpu/cpu_backend.h"
#include "tests/support/faulty_backend.h"
#include "tests/support/jobs.h"
#include "tests/support/models.h"

namespace mcpi {
namespace {

constexpr const char* kBulkyModel = "z = normal(0, 1); for k in 1:1000 { out a[k] = k * z }";

Request bulky_request(u64 samples, Sampler sampler = Sampler::kPhilox) {
  return test::model_request(kBulkyModel, samples, sampler);
}

// It holds its first estimate until it is let go, as if that took very long to build.
class HeldListener final : public Listener {
 public:
  void on_estimate(const Estimate& estimate) override {
    if (std::exchange(first_, false)) {
      holds.set_value();
      let_go.get_future().wait();
    }
    heard.on_estimate(estimate);
  }
  void on_error(const Error& error) override { heard.on_error(error); }

  std::promise<void> holds;
  std::promise<void> let_go;
  test::Recorder heard;

 private:
  bool first_ = true;
};

TEST(Loans, ABulkyJobHasTheBitsOfOneThread) {
  Engine engine(test::only(cpu::make_backend(3)), {});
  for (const Sampler sampler : {Sampler::kPhilox, Sampler::kLattice}) {
    Request request = bulky_request(kMaxSamples, sampler);
    request.tolerance = 20;
    const Estimate estimate = test::submit(engine, request)->last();
    EXPECT_EQ(estimate.stop_reason, StopReason::kTolerance);
    EXPECT_TRUE(test::bits_of(estimate.summary) == test::bits_of(test::run_inline(request).summary));
    EXPECT_EQ(engine.job_bytes(), 0);
  }
}

TEST(Loans, OtherJobsGoOnDuringAnUpdateAndACancelComesAfterIt) {
  Engine engine(test::only(cpu::make_backend(1)), {});
  const auto held = std::make_shared<HeldListener>();
  const JobId id = engine.submit(bulky_request(kMaxSamples), held);
  held->holds.get_future().wait();
  engine.cancel(id);
  EXPECT_EQ(test::submit(engine, {.seed = 42, .samples = 1'000'000})->last().summary.hits, 785902);
  EXPECT_FALSE(held->heard.ended());
  held->let_go.set_value();
  EXPECT_EQ(held->heard.last().stop_reason, StopReason::kCancelled);
}

TEST(Loans, ADrainReturnsOnlyOnceTheJobIsHandedOver) {
  Engine engine(test::only(cpu::make_backend(2)), {});
  const auto job = test::submit(engine, bulky_request(kMaxSamples));
  job->first();
  engine.drain({});
  ASSERT_TRUE(job->ended());
  EXPECT_EQ(job->last().stop_reason, StopReason::kShutdown);

  Request rest = bulky_request(job->last().summary.samples + 1000);
  const std::string unbroken = test::bits_of(test::run_inline(rest).summary);
  rest.state = job->last().state;
  EXPECT_TRUE(test::bits_of(test::run_inline(rest).summary) == unbroken);
}

TEST(Loans, TimeAFaultAndAValueThatIsNotFiniteEachEndABulkyJob) {
  Engine engine(test::only(cpu::make_backend(2)), {});
  Request request = bulky_request(kMaxSamples);
  const auto job = test::submit(engine, request);
  job->first();
  request.state = job->first().state;
  request.time = Seconds(0.05);
  EXPECT_EQ(test::submit(engine, request)->last().stop_reason, StopReason::kTime);

  request = test::model_request(std::string(kBulkyModel) + "; out last = log(3 - z)", kMaxSamples);
  EXPECT_THAT([&] { test::submit(engine, request)->last(); },
              test::throws(Error::Kind::kBadInput, "'last' is NaN"));

  Engine faulty(test::only(std::make_unique<test::FaultyBackend>(test::Fault::kFailSlice, 5000)), {});
  EXPECT_THAT([&] { test::submit(faulty, bulky_request(kMaxSamples))->last(); },
              test::throws(Error::Kind::kFailed, "a planted fault"));
}

}  // namespace
}  // namespace mcpi
