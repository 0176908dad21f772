// What an estimate says against itself, in words.
#pragma once

#include <string>
#include <vector>

#include "mcpi/v1/estimator.pb.h"

namespace mcpi::cli {

// The message, and the flag that its advice concerns.
std::string format_warning(const v1::Warning& warning);

// One line for each message. A model's start with the results that they concern.
std::vector<std::string> format_warnings(const v1::EstimateResponse& estimate);

// A few words to put beside a result of a model, such as "no hits, tolerance missed", or nothing.
std::string format_remarks(const v1::EstimateResponse& estimate, const v1::Result& result);

// That the tolerance was missed and, for a model, by which results.
std::string format_missed_tolerance(const v1::EstimateResponse& estimate);

}  // namespace mcpi::cli
