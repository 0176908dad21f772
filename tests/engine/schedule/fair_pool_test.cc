#include "engine/schedule/fair_pool.h"

#include <gmock/gmock.h>

#include <future>

namespace mcpi {
namespace {

TEST(FairPool, AnOwnerWithOneTaskDoesNotWaitForAnothersQueue) {
  std::vector<int> order;
  std::promise<void> started;
  std::promise<void> queued;
  {
    FairPool pool(1, Seconds(1));
    pool.push(1, [&] {
      started.set_value();
      queued.get_future().wait();
    });
    started.get_future().wait();
    for (const int task : {1, 2, 3}) pool.push(1, [&order, task] { order.push_back(task); });
    pool.push(2, [&] { order.push_back(0); });
    queued.set_value();
  }
  EXPECT_THAT(order, testing::ElementsAre(0, 1, 2, 3));
}

TEST(Shares, LeavingClearsNoDebtAndWaitingEarnsNoCredit) {
  const auto anyone = [](int) { return true; };
  Shares<int> shares(Seconds(1));
  shares.join(1);
  shares.join(2);
  shares.begin_turn(1, Seconds(100));
  shares.leave(1);
  shares.join(1);
  for (int turn = 0; turn < 100; ++turn) {
    ASSERT_EQ(shares.next(anyone), 2);
    shares.begin_turn(2, Seconds(1));
  }

  for (int turn = 0; turn < 100; ++turn) {
    ASSERT_EQ(shares.next([](int member) { return member == 2; }), 2);
    shares.begin_turn(2, Seconds(1));
  }
  shares.begin_turn(1, Seconds(5));
  EXPECT_EQ(shares.next(anyone), 2);
}

}  // namespace
}  // namespace mcpi
