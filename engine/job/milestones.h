// The results at the milestones that a job has passed, for its history and its forecasts.
#pragma once

#include <algorithm>
#include <vector>

#include "engine/estimate.h"

namespace mcpi {

// Once it would hold too many results for a message, it keeps every second milestone, then every fourth.
class Milestones {
 public:
  void add(const Summary& summary) {
    last_ = summary.samples;
    if (summary.undefined || seen_++ % stride_ != 0) return;
    kept_.push_back({summary.samples, summary.results, summary.hits, summary.replicates});
    if (kept_.size() * summary.results.size() <= kMaxResults) return;
    for (std::size_t i = 1; 2 * i < kept_.size(); ++i) kept_[i] = std::move(kept_[2 * i]);
    kept_.resize(divide_up(kept_.size(), 2));
    stride_ *= 2;
  }

  u64 last() const { return last_; }  // The count of the last one added, kept or not.
  const std::vector<Summary>& kept() const { return kept_; }

 private:
  static constexpr std::size_t kMaxResults = 8192;  // Under 1.4 MB, with the longest names.

  std::vector<Summary> kept_;
  u64 last_ = 0;
  u64 seen_ = 0;
  u64 stride_ = 1;
};

}  // namespace mcpi
