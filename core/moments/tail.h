// How heavy a result's tails are, judged from its extremes. Host only. docs/error-bounds.md has the coverage
// that these rules give.
#pragma once

#include "core/moments/diagnosis.h"
#include "core/moments/extremes.h"

namespace mcpi {

// How much further a mean may lie for the values beyond its extremes, of which a run may have met none where
// it was due a few.
struct UnmetReach {
  double below = 0;
  double above = 0;
};

struct TailVerdict {
  bool heavy = false;    // The samples can't support a bound.
  bool is_long = false;  // They can, but others of the same run might have seemed not to.

  // For a quasi-random run: the least that its interval must reach, for the values that no replicate has met.
  double least_below = 0;
  double least_above = 0;

  UnmetReach unmet;  // Among too few samples to judge a tail by.
};

// `standard_error` is that of the estimate, however it was made. Extremes that are not full say nothing.
TailVerdict judge_tails(const Moments& samples, const Extremes& extremes, ValueRange range,
                        double standard_error, bool quasi_random);

// It fades as 1 / count, and is 0 where the values come to a sharp end.
UnmetReach reach_of_unmet(const Moments& samples, const Extremes& extremes);

}  // namespace mcpi
