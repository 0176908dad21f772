// How each derivative was found, in words.
#pragma once

#include <string>
#include <vector>

#include "client/cli/runs.h"
#include "client/cli/table.h"
#include "mcpi/v1/estimator.pb.h"

namespace mcpi::cli {

// For each result: what it is a derivative of, or null. They point into the reply.
std::vector<const v1::Derivative*> derivatives_by_result(const v1::EstimateResponse& run);

// "pathwise", "smoothed" or "differences".
std::string method_name(v1::DerivativeMethod method);

// For each result: a few words such as "differences, step 0.026, bias 0.036", or nothing.
std::vector<std::string> methods_of(const v1::EstimateResponse& run);

// Notes that count the methods, if they are too many to take in, and that explain a bias, if any is named.
std::vector<Row> notes_on_methods(const RunList& runs);

}  // namespace mcpi::cli
