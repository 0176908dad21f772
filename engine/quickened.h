// What a back end runs in a model's place.
#pragma once

#include <memory>
#include <utility>

#include "engine/backend.h"
#include "model/quicken.h"

namespace mcpi {

// Its tallies are the problem's own, to rounding.
inline Problem quickened(Problem problem, model::Runner runner) {
  const ModelProblem& given = *problem.model;
  if (std::optional<model::Model> quick = model::quicken(given.model, given.precision, runner)) {
    problem.model = std::make_shared<ModelProblem>(
        ModelProblem{std::move(*quick), given.precision, given.pairs, given.tile_samples});
  }
  return problem;
}

}  // namespace mcpi
