// What is known of a model before it runs.
#pragma once

#include <vector>

#include "core/moments/diagnosis.h"
#include "engine/backend.h"
#include "engine/state/identity.h"

namespace mcpi {

struct ModelFacts {
  struct OfResult {
    ValueRange range;
    double probe;       // Its value at one sample, which for a constant is exact.
    bool underflows;    // Whether underflow may have taken that value to zero.
    double rounding;    // How far single precision may move its mean. Zero in double precision.
    double ulps;        // The least rounding, in units of the precision.
    double unevenness;  // The most probability that the wide integer draws behind it may misplace.
  };

  // Refuses a constant result that is not finite. It may take too long for the strand.
  ModelFacts(const ModelProblem& problem, const ModelChecksums& known_by);

  std::vector<OfResult> results;
  std::vector<int> quantile_reports;  // Those that are one quantile, in the order of their shares.
  bool all_exact;
  ModelChecksums checksums;
};

}  // namespace mcpi
