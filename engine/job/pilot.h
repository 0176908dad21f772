// The stages before a run. Each is an ordinary job of rows, on a seed of its own, so what it learns is
// independent of the run's samples and adds no bias.
#pragma once

#include <span>

#include "engine/job/plan.h"
#include "engine/state/records.h"

namespace mcpi {

// Of the stage that learns a model's values. It depends on the model alone, so a run can be continued to any
// count.
u64 pilot_samples(const ModelProblem& problem);

std::span<const double> learned_in(const model::Model& model);

u64 pilot_seed(u64 seed, u32 stage);

// `points` are for each of the problem's replicates.
Plan plan_stage(Problem problem, u64 points, u32 stage, Plan run, decltype(Plan::learn) learn);

// The plan of the pilot that learns the run's values, or if it has none or the state has them, of what
// follows.
Plan with_any_pilot(Plan run, const Records& state);
void save_learned(const Plan& run, Records& state);

}  // namespace mcpi
