// How many samples a tolerance will take.
#pragma once

#include <span>

#include "engine/estimate.h"
#include "engine/layout.h"

namespace mcpi {

// Extends the trend of the bound from `now`, forward or back. While a quasi-random run's replicates grow, the
// bound falls at the rate seen over the last `milestones`; otherwise it falls as the root of the count.
double samples_for_tolerance(double tolerance, const Summary& now, std::span<const Summary> milestones,
                             const Layout& layout);

}  // namespace mcpi
