// Turns on a simulated device, so that no test depends on a clock.
#include "engine/schedule/device_queue.h"

#include <gtest/gtest.h>

#include <deque>

namespace mcpi {
namespace {

class DeviceQueueTest : public testing::Test {
 protected:
  struct Claim final : Kernel {
    explicit Claim(u64 samples) : least(samples) {}
    double nominal_rate() const override { return 1e9; }
    u64 least_slice() const override { return least; }
    void run(const Slice& /*slice*/, Callback<Tally> /*done*/) override { ADD_FAILURE(); }
    u64 least;
  };

  void add(JobId job, double rate, OwnerId owner = 0, u64 least_slice = 1) {
    rates[job] = rate;
    queue.add(job, std::make_shared<Claim>(least_slice), owner);
  }

  void fill_slots() {
    while (const auto turn = queue.start([](JobId) { return true; })) in_flight.push_back(*turn);
  }

  // Fills the slots, and then finishes the oldest slice.
  Seconds step() {
    fill_slots();
    const DeviceQueue::Turn turn = in_flight.front();
    in_flight.pop_front();
    const Seconds time(static_cast<double>(turn.size) / rates[turn.job]);
    used[turn.job] += time.count();
    queue.finish(turn, turn.size, time);
    return time;
  }

  void run_for(int steps) {
    for (; steps > 0; --steps) step();
  }

  DeviceQueue queue{{.slots = 2, .slice_time = Seconds(0.003)}};
  std::deque<DeviceQueue::Turn> in_flight;
  std::map<JobId, double> rates;
  std::map<JobId, double> used;
};

TEST_F(DeviceQueueTest, SlicesAreSizedFromTheMeasuredRate) {
  for (const double rate : {1e7, 1e12}) {
    add(1, rate);
    run_for(40);
    EXPECT_NEAR(step().count(), 0.003, 0.0003);
    queue.remove(1);
  }
}

TEST_F(DeviceQueueTest, JobsOfAnyRateGetEqualTime) {
  add(1, 1e8);
  add(2, 1e9);
  add(3, 1e12);
  run_for(3000);
  EXPECT_NEAR(used[1] / used[2], 1, 0.01);
  EXPECT_NEAR(used[3] / used[2], 1, 0.01);
}

TEST_F(DeviceQueueTest, ANewJobGoesFirstAndThenGetsOnlyItsShare) {
  for (JobId job = 1; job <= 8; ++job) add(job, 1e9);
  run_for(1003);
  used.clear();
  add(9, 1e9);
  step();
  EXPECT_EQ(in_flight.back().job, 9);
  run_for(900);
  EXPECT_NEAR(used[9] / used[1], 1, 0.03);
}

TEST_F(DeviceQueueTest, OwnersGetEqualTimeHoweverManyJobsTheyHave) {
  for (JobId job = 1; job <= 50; ++job) add(job, 1e9, 1);
  add(51, 1e10, 2);
  run_for(20'000);
  EXPECT_NEAR(used[51] / used[1], 50, 0.5);
  EXPECT_NEAR(used[50] / used[1], 1, 0.01);
}

TEST_F(DeviceQueueTest, ASlowJobTakesNoSlotAndNoMoreThanItsShare) {
  add(1, 1e9, 1, 300'000'000);
  fill_slots();
  EXPECT_EQ(in_flight.size(), 1);
  add(2, 1e9, 2);
  fill_slots();
  EXPECT_EQ(in_flight.size(), 3);
  run_for(10'000);
  EXPECT_NEAR(used[1] / used[2], 1, 0.05);
}

TEST_F(DeviceQueueTest, SkipsAJobThatIsNotReady) {
  add(1, 1e9);
  add(2, 1e9);
  EXPECT_FALSE(queue.start([](JobId) { return false; }));
  EXPECT_EQ(queue.start([](JobId job) { return job == 2; }).value_or(DeviceQueue::Turn{}).job, 2);
}

}  // namespace
}  // namespace mcpi
