// The work on a model that is done once for a job. All of it may take too long for the strand.
#pragma once

#include "engine/backend.h"
#include "engine/ledger/ledger.h"

namespace mcpi {

// Refuses a mistake in the model, or a model beyond a limit.
ModelProblem make_model_problem(const model::Source& source, Precision precision,
                                model::Aim aim = model::Aim::kEstimates);

ModelProblem make_model_problem(model::Model model, Precision precision);

// Names the point, and the operation that failed there.
Error not_finite_error(const Problem& problem, const NotFinite& sample);

}  // namespace mcpi
