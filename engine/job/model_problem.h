// The work on a model that is done once for a job. All of it may take too long for the strand.
#pragma once

#include <vector>

#include "core/moments/diagnosis.h"
#include "engine/backend.h"
#include "engine/ledger/ledger.h"

namespace mcpi {

// Refuses a mistake in the model, or a model beyond a limit.
ModelProblem make_model_problem(const model::Source& source, Precision precision);

// How many Moments and CoMoments a ModelMoments of this problem has.
inline u64 sums_kept(const ModelProblem& problem) {
  return problem.model.program.results.size() + problem.pairs.size();
}

// What is known of a model before it runs.
struct ModelFacts {
  struct OfResult {
    ValueRange range;
    double probe;     // Its value at one sample, which for a constant is exact.
    bool underflows;  // Whether underflow may have taken that value to zero.
    double rounding;  // How far single precision may move its mean. Zero in double precision.
    double ulps;      // The least rounding, in units of the precision.
  };

  // Refuses a constant result that is not finite.
  explicit ModelFacts(const ModelProblem& problem);

  std::vector<OfResult> results;
  bool all_exact = true;
  u64 checksum;  // Of the program and its values. Names and reports' formulas don't affect the sums.
};

// Names the point, and the operation that failed there.
Error not_finite_error(const Problem& problem, const NotFinite& sample);

}  // namespace mcpi
