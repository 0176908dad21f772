// Where a histogram's bins lie.
#pragma once

#include "core/bins/rules.h"
#include "core/learn/pilot_values.h"
#include "core/precision.h"

namespace mcpi::learn {

// `bins` leaves out the two beyond the range.
EvenRule even_rule(double low, double high, int bins, Precision precision);

// A range with round edges that holds nearly all of the pilot's values, or the body of a long-tailed
// distribution. Whole numbers get bins that each hold as many of them.
EvenRule even_rule(const PilotValues& pilot, int bins, Precision precision);

}  // namespace mcpi::learn
