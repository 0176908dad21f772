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

// The part of the variance that the most extreme sample supplies.
inline double largest_variance_share(const Moments& moments) {
  if (has_no_spread(moments)) return 0;
  const double unit = moments.unit();
  const double mean = moments.mean / unit;
  const double deviation = std::max(moments.max / unit - mean, mean - moments.min / unit);
  return deviation * deviation / moments.squares;
}

// A bounded result is no worse than one that is always at an end of its range. This is how many hits such a
// result would need to have the same mean.
inline double equivalent_hits(const Moments& moments, ValueRange range) {
  const double margin = std::min(moments.mean - moments.min, moments.max - moments.mean);
  return margin / (range.high - range.low) * static_cast<double>(moments.count);
}

// Whether one sample supplies more of the variance than a well-behaved tail would.
//
// Among n samples that share falls faster than n^(-1/3) where there is a third moment, which is what the
// Berry-Esseen bound on the normal approximation needs, and hardly falls where the variance is infinite.
// Zeros don't count towards n, or every rare event would look heavy. Below the floor hundreds of samples
// share the variance, which is enough whatever n is.
//
// A million samples can't tell Genz's corner peak from log(x) / sqrt(x); only the range can. Where that shows
// the tail to end soon, one sample may supply much more.
inline bool has_heavy_tail(const Moments& moments, ValueRange range = {}) {
  constexpr double kFactor = 3;
  constexpr double kFloor = 0.005;
  constexpr double kBoundedFloor = 1.0 / 3;
  if (has_no_hits(moments)) return false;
  const double floor = equivalent_hits(moments, range) >= kFewHits ? kBoundedFloor : kFloor;
  const double limit = std::max(kFactor / std::cbrt(static_cast<double>(moments.nonzero)), floor);
  return largest_variance_share(moments) > limit;
}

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
