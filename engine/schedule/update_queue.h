// Decides whose update is built next, and when.
#pragma once

#include <algorithm>
#include <chrono>
#include <deque>
#include <optional>

#include "engine/schedule/owner.h"

namespace mcpi {

// No slice is handed out while an update is built, and one update can hold megabytes. So the updates of all
// jobs together get a fixed share of the time, and wait in line once that is spent. It has no clock of its
// own, and is not thread-safe.
class UpdateQueue {
 public:
  using Clock = std::chrono::steady_clock;

  void add(JobId job) { waiting_.push_back(job); }

  // The job that has waited longest, if there is time for an update.
  std::optional<JobId> take(Clock::time_point now) {
    if (waiting_.empty() || now < paid_until_) return std::nullopt;
    const JobId job = waiting_.front();
    waiting_.pop_front();
    return job;
  }

  void charge(Clock::time_point began, Clock::time_point ended) {
    paid_until_ = std::max(paid_until_, began - kSavings) + kTimePerCost * (ended - began);
    paid_until_ = std::min(paid_until_, ended + kLongestPause);
  }

  // How long after the start of one update the same job's next may follow. This alone paces a bulky job,
  // whose updates hold up no other.
  static Clock::duration pause_after(Clock::duration cost) {
    return std::min<Clock::duration>(kTimePerCost * cost, cost + kLongestPause);
  }

 private:
  static constexpr int kTimePerCost = 10;

  // Unused time counts this far back, so that cheap updates that fall due together go out together.
  static constexpr std::chrono::milliseconds kSavings{200};

  // A process that was suspended during an update must not stay silent for nine times as long.
  static constexpr std::chrono::seconds kLongestPause{5};

  std::deque<JobId> waiting_;
  Clock::time_point paid_until_ = Clock::time_point::min();
};

}  // namespace mcpi
