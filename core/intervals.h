// Confidence intervals. Every `confidence` lies strictly between 0 and 1.
#pragma once

#include "core/portable.h"

namespace mcpi {

struct Interval {
  double lower;
  double upper;
};

// How many standard errors a two-sided interval reaches, for a normal and for Student's t.
double normal_multiplier(double confidence);
double student_multiplier(double confidence, u64 degrees_of_freedom);

// The same for bounds that hold at every count at once, as the counts grow large: the asymptotic confidence
// sequence of Waudby-Smith, Arbour, Sinha, Kennedy and Ramdas (arXiv 2103.06476).
double anytime_multiplier(double confidence, u64 samples);

// Wilson's interval for a probability. It keeps a width when no trial hit, or every one did.
Interval wilson_interval(u64 hits, u64 trials, double confidence);

// One for few hits, or few misses, where Wilson's covers too seldom: Byar's approximation to the exact limits
// on a Poisson mean.
Interval poisson_interval(u64 hits, u64 trials, double confidence);

// An interval for a probability that holds at every count at once: Robbins's beta-binomial mixture with a
// uniform prior (see Howard, Ramdas, McAuliffe and Sekhon, 2021).
Interval anytime_interval(u64 hits, u64 trials, double confidence);

}  // namespace mcpi
