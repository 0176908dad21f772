// Signs in a result's samples that they can't support an error bound. Host only.
#pragma once

#include <algorithm>
#include <cmath>
#include <limits>

#include "core/moments.h"
#include "core/moments/value_range.h"
#include "core/precision.h"

namespace mcpi {

// The usual rule of thumb for the normal approximation to a count.
inline constexpr u64 kFewHits = 30;

// In a result that is not an indicator, this may also mean that every value underflowed.
inline bool has_no_hits(const Moments& moments) { return moments.nonzero == 0; }

inline bool has_few_hits(const Moments& moments) {
  return moments.nonzero > 0 && moments.nonzero < std::min(kFewHits, moments.count);
}

inline bool has_no_spread(const Moments& moments) { return moments.min == moments.max; }

// Whether replicates' means differ only as sums of these samples round.
inline bool agree_to_rounding(const Moments& means, const Moments& samples) {
  constexpr double kUlps = 8;
  return means.max - means.min <=
         kUlps * epsilon(Precision::kDouble) * std::hypot(samples.mean, samples.standard_deviation());
}

// Whether the values are so small that those which lost digits, or were rounded to 0, may matter.
inline bool underflows(const Moments& moments, Precision precision) {
  return !has_no_hits(moments) &&
         std::hypot(moments.mean, moments.standard_deviation()) < smallest_normal(precision);
}

}  // namespace mcpi
