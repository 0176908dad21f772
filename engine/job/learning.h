// Fills in what model/ir/statistic.h leaves to a pilot.
#pragma once

#include <vector>

#include "engine/job/plan.h"

namespace mcpi {

// All of the model's values. The rows go by sample and result.
std::vector<double> learned_values(std::vector<double> rows, const Plan& run);

}  // namespace mcpi
