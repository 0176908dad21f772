// Threads whose time is shared equally among owners, for checking and compiling models.
#pragma once

#include <deque>
#include <functional>
#include <map>
#include <mutex>

#include "engine/backend.h"
#include "engine/schedule/shares.h"
#include "engine/schedule/task_queue.h"

namespace mcpi {

// One owner's tasks start in order. The destructor runs what is queued, then joins. Tasks must not throw.
class FairPool {
 public:
  // A task counts as `usual_time` until it has ended.
  FairPool(int threads, Seconds usual_time)
      : usual_time_(usual_time), shares_(usual_time), threads_(threads) {}

  void push(OwnerId owner, std::function<void()> task);

 private:
  struct Tasks {
    std::deque<std::function<void()>> waiting;
    int running = 0;
  };

  void run_next();

  const Seconds usual_time_;
  std::mutex mutex_;
  std::map<OwnerId, Tasks> tasks_of_;
  Shares<OwnerId> shares_;  // Of those who have tasks.
  TaskQueue threads_;
};

}  // namespace mcpi
