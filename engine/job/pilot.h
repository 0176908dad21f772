// The stage before the run of a model that has values to learn. It is an ordinary job of rows, on a seed of
// its own, so what it learns is independent of the run's samples and adds no bias.
#pragma once

#include <span>

#include "engine/job/plan.h"
#include "engine/state/records.h"

namespace mcpi {

// It depends on the model alone, so a run can be continued to any count.
u64 pilot_samples(const ModelProblem& problem);

// The plan of the pilot, whose `sequel` is the run's.
Plan plan_pilot(Plan run);

// The run's plan, once its pilot has made these rows. It may take too long for the strand.
Plan learn_from(std::span<const double> rows, const Plan& run);

// The same from a saved state, and the way there.
Plan restore_learned(const Records& state, const Plan& run);
void save_learned(const Plan& run, Records& state);

}  // namespace mcpi
