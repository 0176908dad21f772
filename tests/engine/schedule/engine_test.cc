#include "engine/schedule/engine.h"

#include <atomic>
#include <future>
#include <set>
#include <thread>

#include "cpu/cpu_backend.h"
#include "tests/support/faulty_backend.h"
#include "tests/support/jobs.h"

namespace mcpi {
namespace {

using test::Fault;
using test::only;
using test::submit;

Request endless() { return {.seed = 1, .samples = kMaxSamples}; }
Request small() { return {.seed = 42, .samples = 65536}; }
constexpr u64 kSmallHits = 51407;

Backends faulty(Fault fault) { return only(std::make_unique<test::FaultyBackend>(fault, 1'000'000)); }

TEST(Engine, StreamsAboutTenGrowingEstimatesASecond) {
  Engine engine(only(cpu::make_backend(2)), {});
  const auto job = submit(engine, {.seed = 1, .time = Seconds(0.5)});
  const Estimate last = job->last();
  EXPECT_EQ(last.stop_reason, StopReason::kTime);
  EXPECT_GE(last.elapsed, Seconds(0.5));

  const std::vector<Estimate> estimates = job->estimates();
  EXPECT_GE(estimates.size(), 2);
  EXPECT_LE(estimates.size(), 7);
  EXPECT_TRUE(std::ranges::is_sorted(estimates, {}, &Estimate::progress));
  EXPECT_EQ(estimates[0].summary.hits,
            test::run_inline({.seed = 1, .samples = estimates[0].summary.samples}).summary.hits);
}

// A slow listener stands for an update that takes longer to build than the time between updates.
TEST(Engine, LeavesTimeForSlicesBetweenCostlyUpdates) {
  using Clock = std::chrono::steady_clock;
  static constexpr std::chrono::milliseconds kCost{120};
  struct Slow final : Listener {
    void on_estimate(const Estimate& estimate) override {
      if (estimate.stop_reason != StopReason::kNone || seeds.size() == 3) return;
      if (!seeds.empty()) least_gap = std::min<Seconds>(least_gap, Clock::now() - last_ended);
      std::this_thread::sleep_for(kCost);
      last_ended = Clock::now();
      seeds.push_back(estimate.seed);
      if (seeds.size() == 3) done.set_value();
    }
    void on_error(const Error& error) override { ADD_FAILURE() << error.what(); }

    std::vector<u64> seeds;
    Clock::time_point last_ended;
    Seconds least_gap = Seconds::max();
    std::promise<void> done;
  };

  const auto slow = std::make_shared<Slow>();
  Engine engine(only(cpu::make_backend(1)), {});
  for (const u64 seed : {1, 2}) engine.submit({.seed = seed, .samples = kMaxSamples}, slow);
  slow->done.get_future().wait();
  EXPECT_GE(slow->least_gap / kCost, 5);
  EXPECT_THAT(slow->seeds, testing::IsSupersetOf({1, 2}));
}

TEST(Engine, ACancelStopsTheWork) {
  std::atomic<int> slices = 0;
  std::optional<Engine> engine;
  engine.emplace(only(cpu::make_backend(1)), EngineOptions{.on_slice = [&](auto&&...) { ++slices; }});
  const auto job = std::make_shared<test::Recorder>();
  const JobId id = engine->submit(endless(), job);
  job->first();
  engine->cancel(id);
  EXPECT_EQ(job->last().stop_reason, StopReason::kCancelled);
  const int at_cancel = slices;
  engine->cancel(id);
  std::this_thread::sleep_for(std::chrono::milliseconds(100));
  EXPECT_EQ(engine->active_jobs(), 0);
  engine.reset();
  EXPECT_LE(slices, at_cancel + 2);
}

TEST(Engine, AShortJobFinishesBesideEndlessOnes) {
  Engine engine(only(cpu::make_backend(1)), {});
  for (int i = 0; i < 4; ++i) submit(engine, endless());
  EXPECT_EQ(submit(engine, small())->last().summary.hits, kSmallHits);
  EXPECT_EQ(engine.active_jobs(), 4);
}

TEST(Engine, OneJobUsesEveryDeviceOfItsKind) {
  Backends two = only(cpu::make_backend(1));
  two.list.push_back(cpu::make_backend(2));
  std::set<int> used;
  Engine engine(std::move(two),
                {.on_slice = [&](const Device& device, auto...) { used.insert(device.workers); }});
  const Request request{.seed = 3, .samples = 30'000'001};
  const Estimate last = submit(engine, request)->last();
  EXPECT_EQ(last.summary.hits, test::run_inline(request).summary.hits);
  EXPECT_THAT(last.device, testing::HasSubstr(" + "));
  EXPECT_EQ(used.size(), 2);
}

TEST(Engine, SlicesDoNotShrinkWhenTheirSetUpTakesLongerThanASliceShould) {
  std::atomic<int> slices = 0;
  Engine engine(only(cpu::make_backend(1)), {.on_slice = [&](auto&&...) { ++slices; }});
  submit(engine, {.sampler = Sampler::kSobol, .replicates = kMaxReplicates, .samples = kMaxReplicates * 256})
      ->last();
  EXPECT_EQ(slices, 1);
}

TEST(Engine, SaysWhyThereIsNoGpu) {
  Engine engine(only(cpu::make_backend(1)), {});
  EXPECT_THAT([&] { submit(engine, {.device = DeviceKind::kGpu}); },
              test::throws(Error::Kind::kNoDevice, "the test has none"));
  EXPECT_EQ(engine.active_jobs(), 0);
}

TEST(Engine, RefusesJobsPastItsLimitAndFreesAPlaceBeforeTheLastEstimate) {
  Engine engine(only(cpu::make_backend(1)), {.max_jobs = 2});
  submit(engine, endless());
  for (int i = 0; i < 50; ++i) EXPECT_EQ(submit(engine, small())->last().summary.hits, kSmallHits);
  submit(engine, endless());
  EXPECT_THAT([&] { submit(engine, small()); }, test::throws(Error::Kind::kFull, "limit of 2 jobs"));
}

TEST(Engine, DrainingFinishesShortJobsAndHandsLongOnesOver) {
  Engine engine(only(cpu::make_backend(1)), {});
  const auto long_job = submit(engine, endless());
  const auto short_job = submit(engine, {.time = Seconds(0.3)});
  engine.drain(Seconds(3600));
  EXPECT_EQ(short_job->last().stop_reason, StopReason::kTime);
  EXPECT_EQ(long_job->last().stop_reason, StopReason::kShutdown);
  EXPECT_THAT([&] { submit(engine, small()); }, test::throws(Error::Kind::kUnavailable, "shutting down"));
}

TEST(Engine, DrainingDoesNotWaitForAStalledDevice) {
  Engine engine(only(std::make_unique<test::FaultyBackend>(Fault::kStall, 0)),
                {.slice_timeout = Seconds(3600)});
  const auto job = submit(engine, small());
  engine.drain(Seconds(0.05));
  EXPECT_THAT([&] { job->last(); }, test::throws(Error::Kind::kUnavailable, "shutting down"));
}

TEST(Engine, ALostOrStalledDeviceFailsEveryJobAndAdmitsNoMore) {
  for (const auto& [fault, cause] :
       {std::pair{Fault::kLoseDevice, "planted"}, std::pair{Fault::kStall, "not finished"}}) {
    std::atomic<int> alarms = 0;
    Engine engine(faulty(fault),
                  {.slice_timeout = Seconds(1), .on_device_lost = [&](const Error&) { ++alarms; }});
    const auto lost = test::throws(Error::Kind::kUnavailable, cause);
    EXPECT_THAT([&] { submit(engine, endless())->last(); }, lost);
    EXPECT_THAT([&] { submit(engine, small()); }, lost);
    EXPECT_EQ(alarms, 1);
  }
}

TEST(Engine, DoesNotBlameADeviceForTimeThatItHeldTheDeviceUp) {
  int slices = 0;
  const auto hold_up_once = [&](auto&&...) {
    if (++slices == 1) std::this_thread::sleep_for(std::chrono::milliseconds(1500));
  };
  Engine engine(only(cpu::make_backend(1)), {.slice_timeout = Seconds(1), .on_slice = hold_up_once});
  EXPECT_EQ(submit(engine, {.seed = 1, .samples = 10'000'000})->last().stop_reason, StopReason::kSamples);
}

TEST(Engine, AnyOtherErrorFailsOnlyItsJob) {
  Engine engine(faulty(Fault::kFailSlice), {});
  EXPECT_THAT([&] { submit(engine, endless())->last(); }, test::throws(Error::Kind::kFailed, "planted"));
  EXPECT_EQ(submit(engine, small())->last().summary.hits, kSmallHits);
}

}  // namespace
}  // namespace mcpi
