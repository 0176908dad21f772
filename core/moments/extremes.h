// The least and the greatest few of a result's values, from which its tails are judged. Host only.
#pragma once

#include <algorithm>
#include <cmath>
#include <span>
#include <vector>

#include "core/portable.h"

namespace mcpi {

// Enough to tell a tail's index to a fifth of itself, and few enough for 256 results' to fit in a state.
inline constexpr u32 kTailValues = 32;

// What it holds does not depend on the order in which values come. It leaves out those that are not finite.
class Extremes {
 public:
  void add(double value) {
    if (!admits(value) || !std::isfinite(value)) return;
    value += 0.0;  // Zeros of either sign would sort in the order that they came.
    sorted_.insert(std::ranges::upper_bound(sorted_, value), value);
    if (sorted_.size() > kCapacity) sorted_.erase(sorted_.begin() + kTailValues);
  }

  void add(std::span<const double> values) {
    for (const double value : values) add(value);
  }

  // Whether adding the value would change anything.
  bool admits(double value) const {
    return !full() || value < sorted_[kTailValues - 1] || value > sorted_[kTailValues];
  }

  bool full() const { return sorted_.size() == kCapacity; }

  // In rising order: kTailValues from each end, or all if there were no more.
  std::span<const double> values() const { return sorted_; }

  static constexpr u32 kCapacity = 2 * kTailValues;

 private:
  std::vector<double> sorted_;
};

}  // namespace mcpi
