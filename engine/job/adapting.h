// The stages of a job that adapts, and what its state and its reply say of them.
#pragma once

#include "engine/job/plan.h"
#include "engine/state/records.h"

namespace mcpi {

// `run` is the plan of the unchanged model. Gives that of the first stage, or if the state has had them all,
// of what follows.
Plan plan_adapting(model::Model draft, Plan run, const Records& state);

void save_adaptation(const Plan& run, Records& state);

Adaptation describe(const adapt::Outcome& outcome);

// Widens bounds by the blur, and warns of a pilot that did not settle.
void allow_for_adaptation(const adapt::Outcome& outcome, Summary& summary);

}  // namespace mcpi
