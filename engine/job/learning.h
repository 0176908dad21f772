// Fills in what model/ir/statistic.h leaves to a pilot.
#pragma once

#include <span>
#include <vector>

#include "engine/job/plan.h"

namespace mcpi {

// All of the model's values. The rows go by sample and result, are finite, and may be none.
std::vector<double> learned_values(std::span<const double> rows, const Plan& run);

}  // namespace mcpi
