// What the engine does when a job asks too much of its time or its memory.
#include <future>

#include "cpu/cpu_backend.h"
#include "engine/schedule/costs.h"
#include "tests/support/faulty_backend.h"
#include "tests/support/jobs.h"
#include "tests/support/models.h"

namespace mcpi {
namespace {

class StuckCompiler final : public Backend {
 public:
  const Device& device() const override { return device_; }
  void prepare(const Problem& problem, Callback<std::shared_ptr<Kernel>> /*done*/) override {
    owner.set_value(problem.owner);
  }

  std::promise<OwnerId> owner;

 private:
  Device device_;
};

TEST(Limits, TimeEndsAJobThatWaitsForItsOwnersCompile) {
  auto backend = std::make_unique<StuckCompiler>();
  std::future<OwnerId> owner = backend->owner.get_future();
  Engine engine(test::only(std::move(backend)), {.caps = {.time = Seconds(0.2)}});
  const auto job = std::make_shared<test::Recorder>();
  engine.submit(test::model_request("uniform(0, 1)", 100), job, {.id = 7});
  EXPECT_THAT([&] { job->last(); }, test::throws(Error::Kind::kCutShort, "still being compiled"));
  EXPECT_EQ(owner.get(), 7);
  EXPECT_EQ(engine.job_bytes(), 0);
}

TEST(Limits, TimeEndsAJobWithNoEstimateButWaitsAMomentForOne) {
  Engine stalled(test::only(std::make_unique<test::FaultyBackend>(test::Fault::kStall, 0)), {});
  EXPECT_THAT([&] { test::submit(stalled, {.time = Seconds(0.01)})->last(); },
              test::throws(Error::Kind::kCutShort, "time limit of 0.01 s passed"));

  Engine engine(test::only(cpu::make_backend(1)), {});
  EXPECT_GT(test::submit(engine, {.time = Seconds(1e-9)})->last().summary.samples, 0);
}

TEST(Limits, ACheckIsQuickOnlyIfItsTextItsStepsAndItsSampleAreSmall) {
  const auto quick = [](const std::string& text) { return is_quick_to_check(test::model_request(text, 1)); };
  EXPECT_TRUE(quick("sum(i in 1:252, exp(normal(0, 1)))"));
  EXPECT_FALSE(quick("sum(i in 1:100000, exp(normal(0, 1)))"));
  EXPECT_FALSE(quick("sum(i in 1:1000000, i)"));
  EXPECT_FALSE(quick("1" + std::string(100'000, ' ')));
}

TEST(Limits, AJobCountsItsRowsAndWhatItsModelGrowsTo) {
  const auto bytes = [](const Request& request) { return bytes_while_running(make_plan(request, {}), {}); };
  Request request = test::model_request("uniform(0, 1)", 1 << 30);
  EXPECT_LT(bytes(request), 1 << 20);
  request.rows = true;
  EXPECT_GT(bytes(request), 8 << 20);
  EXPECT_GT(bytes(test::model_request("a = zeros(200000); a[1] = 1; a[integer(1, 200000)]", 1)),
            200'000 * 16);
}

TEST(Limits, AJobThatGrowsPastTheMemoryIsRefusedAndGivesAllBack) {
  Engine engine(test::only(cpu::make_backend(1)), {.max_job_bytes = 4 << 20});
  Request request = test::model_request("uniform(0, 1)", 1 << 20);
  EXPECT_EQ(test::submit(engine, request)->last().stop_reason, StopReason::kSamples);
  request.rows = true;
  EXPECT_THAT([&] { test::submit(engine, request)->last(); }, test::throws(Error::Kind::kFull, "MiB"));
  EXPECT_EQ(engine.job_bytes(), 0);
}

}  // namespace
}  // namespace mcpi
