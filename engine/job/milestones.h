// The results at the milestones that a job has passed, for its history and its forecasts.
#pragma once

#include <algorithm>
#include <vector>

#include "engine/estimate.h"

namespace mcpi {

// Once it would hold too many results for a message, it keeps every second milestone, then every fourth.
class Milestones {
 public:
  // The most that it keeps of a job with this many results. Eight show a trend, and fit in a message.
  static std::size_t most_kept(std::size_t results) {
    constexpr std::size_t kMostResults = 8192;
    return std::max<std::size_t>(kMostResults / results, 8);
  }

  void add(const Summary& summary) {
    last_ = summary.samples;
    if (summary.undefined || seen_++ % stride_ != 0) return;
    kept_.push_back({summary.samples, summary.results, summary.hits, summary.replicates});
    if (kept_.size() <= most_kept(summary.results.size())) return;
    for (std::size_t i = 1; 2 * i < kept_.size(); ++i) kept_[i] = std::move(kept_[2 * i]);
    kept_.resize(divide_up(kept_.size(), 2));
    stride_ *= 2;
  }

  u64 last() const { return last_; }  // The count of the last one added, kept or not.
  const std::vector<Summary>& kept() const { return kept_; }

 private:
  std::vector<Summary> kept_;
  u64 last_ = 0;
  u64 seen_ = 0;
  u64 stride_ = 1;
};

}  // namespace mcpi
