// The last stages before a run with derivatives, which choose the steps of any differences.
#pragma once

#include "engine/job/plan.h"
#include "engine/state/records.h"

namespace mcpi {

// `run` has had its other stages. Gives the plan of the first of these, or if it needs none, the run's own.
Plan with_derivatives(Plan run, const Records& state);

// Refuses what those stages would, so that no earlier one runs in vain.
void check_derivatives(const Plan& run);

void save_steps(const Plan& run, Records& state);

}  // namespace mcpi
