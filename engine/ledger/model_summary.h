// A model's results and reports, from its moments.
#pragma once

#include "engine/estimate.h"
#include "engine/ledger/assessment.h"
#include "engine/ledger/model_facts.h"

namespace mcpi {

struct Evidence {
  ModelMoments pooled;             // Of all the samples.
  ModelMoments between;            // Of the replicates' means. Empty for a pseudo-random run.
  std::vector<Extremes> extremes;  // By result.

  const ModelMoments& independent() const { return between.results.empty() ? pooled : between; }
};

// The results come first, and then the reports. There must be at least one sample.
Summary summarize_model(const ModelProblem& problem, const ModelFacts& facts, const Evidence& evidence,
                        double confidence, bool anytime);

// For a model whose results are all constant.
Summary summarize_constants(const ModelProblem& problem, const ModelFacts& facts);

}  // namespace mcpi
