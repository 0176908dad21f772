// How many samples a tolerance will take.
#pragma once

#include <span>

#include "engine/estimate.h"
#include "engine/job/tolerance.h"
#include "engine/layout.h"

namespace mcpi {

// Extends the trend of each bound from `now`, forward or back. While a quasi-random run's replicates grow,
// the bound falls at the rate seen over the last `milestones`; otherwise it falls as the root of the count.
// It is infinite if some result shows no trend that would get there.
double samples_for_tolerance(const Tolerance& tolerance, const Summary& now,
                             std::span<const Summary> milestones, const Layout& layout);

// A count before which a pseudo-random run can't meet the tolerance, from some of its results that are plain
// means. A sum of squared deviations never falls, so at best their errors fall as the count itself.
double fewest_for_tolerance(const Tolerance& tolerance, std::span<const Result> means, u64 samples,
                            double confidence);

}  // namespace mcpi
