// How far single precision moves a model's results.
#pragma once

#include <vector>

#include "engine/state/fingerprint.h"
#include "model/model.h"

namespace mcpi {

// By result. Measuring takes up to 15 ms, in which a GPU could have run 1e8 samples, so the last few models'
// are remembered. Thread-safe.
std::vector<double> single_precision_errors(const model::Model& model, const Fingerprint& fingerprint);

}  // namespace mcpi
