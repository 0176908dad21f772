// How narrow a bound must be.
#pragma once

#include <algorithm>
#include <cmath>

#include "engine/estimate.h"

namespace mcpi {

// A bound from fewer samples is too unsteady to stop on, or to forecast from.
inline constexpr u64 kFirstToleranceCheck = 1024;

// A result may meet either part. Zero stands for a part that was not asked for.
struct Tolerance {
  double absolute = 0;
  double relative = 0;

  double half_width_for(const Result& result) const {
    return std::max(absolute, relative * std::abs(result.value));
  }

  bool is_met(const Result& result) const {
    switch (result.support) {
      case Support::kNone: return false;
      case Support::kFewHits: return absolute > 0 && result.half_width() <= absolute;
      case Support::kFull: return result.half_width() <= half_width_for(result);
      case Support::kExact: return true;
    }
    __builtin_unreachable();
  }

  bool is_met(const Summary& summary) const {
    return std::ranges::all_of(summary.results,
                               [this](const Result& result) { return result.is_bin || is_met(result); });
  }
};

}  // namespace mcpi
