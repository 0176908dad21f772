#include "engine/schedule/update_queue.h"

#include <gtest/gtest.h>

namespace mcpi {
namespace {

using std::chrono_literals::operator""us;
using std::chrono_literals::operator""ms;
using std::chrono_literals::operator""s;
using std::chrono_literals::operator""h;

constexpr UpdateQueue::Clock::time_point kOutset;

TEST(UpdateQueue, JobsThatAlwaysWantAnUpdateTakeTurnsInATenthOfTheTime) {
  for (const JobId jobs : {1, 3, 256}) {
    for (const auto cost : {1ms, 60ms, 400ms}) {
      UpdateQueue queue;
      for (JobId job = 0; job < jobs; ++job) queue.add(job);
      JobId sent = 0;
      for (auto now = kOutset; now < kOutset + 200s; now += 1ms) {
        while (const std::optional<JobId> job = queue.take(now)) {
          ASSERT_EQ(*job, sent++ % jobs);
          queue.charge(now, now + cost);
          now += cost;
          queue.add(*job);
        }
      }
      EXPECT_NEAR(Seconds(sent * cost) / 200s, 0.1, 0.003) << jobs << " jobs at " << cost.count() << " ms";
    }
  }
}

TEST(UpdateQueue, CheapUpdatesDoNotWaitButIdleTimeBuysOnlySoMany) {
  UpdateQueue queue;
  queue.charge(kOutset, kOutset + 50us);
  for (JobId job = 0; job < 1000; ++job) queue.add(job);
  int sent = 0;
  for (auto now = kOutset + 1h; queue.take(now); now += 50us, ++sent) queue.charge(now, now + 50us);
  EXPECT_GE(sent, 256);
  EXPECT_LT(sent, 500);
}

TEST(UpdateQueue, UpdatesSoonGoOnAfterTheProcessWasSuspendedInOne) {
  UpdateQueue queue;
  queue.charge(kOutset, kOutset + 1h);
  queue.add(7);
  EXPECT_EQ(queue.take(kOutset + 1h + 4s), std::nullopt);
  EXPECT_EQ(queue.take(kOutset + 1h + 5s), 7);
}

}  // namespace
}  // namespace mcpi
