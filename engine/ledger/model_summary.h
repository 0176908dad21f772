// A model's results and reports, from its moments and bins.
#pragma once

#include "engine/estimate.h"
#include "engine/ledger/influence.h"
#include "engine/ledger/model_facts.h"

namespace mcpi {

// The results come first, and then the reports. There must be at least one sample.
Summary summarize_model(const ModelProblem& problem, const ModelFacts& facts, const Evidence& evidence,
                        double confidence, bool anytime);

// For a model whose results are all constant.
Summary summarize_constants(const ModelProblem& problem, const ModelFacts& facts);

}  // namespace mcpi
