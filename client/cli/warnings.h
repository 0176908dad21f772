// What an estimate says against itself, in words.
#pragma once

#include <string>
#include <vector>

#include "mcpi/v1/estimator.pb.h"

namespace mcpi::cli {

// One line for each message, between the results and the flag that it concerns. If those lines would be many,
// there is one for each code instead.
std::vector<std::string> format_warnings(const std::vector<v1::Warning>& warnings);
std::vector<std::string> format_warnings(const v1::EstimateResponse& estimate);

// For each result of a model: a few words such as "no hits, tolerance missed", or nothing.
std::vector<std::string> remarks_on(const v1::EstimateResponse& estimate);

// To put beside a result. Nothing stays nothing.
std::string in_brackets(const std::string& remark);

// The names of a model's results that miss the tolerance.
std::vector<std::string> late_results(const v1::EstimateResponse& estimate);

std::string format_missed_tolerance(const std::vector<std::string>& late, bool warned);

}  // namespace mcpi::cli
