// Where a pilot puts a quantile's bins.
#pragma once

#include "core/bins/rules.h"
#include "core/learn/pilot_values.h"
#include "core/moments/value_range.h"

namespace mcpi::learn {

// `range` holds all that the variable can be. No sample is far off before `early_points`, which may be
// infinite.
QuantileRule quantile_rule(const PilotValues& pilot, double share, ValueRange range, double early_points);

// The values about a quantile over which its derivative is averaged.
struct Window {
  double centre;
  double width;  // Above 0.
  bool is_atom;  // Whether many values are the quantile itself.
};

Window window_about(const PilotValues& pilot, double share);

}  // namespace mcpi::learn
