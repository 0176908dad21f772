// What `compare` prints.
#pragma once

#include <string>
#include <vector>

#include "mcpi/v1/estimator.pb.h"

namespace mcpi::cli {

// There is at least one run, and `request` has their forecast's tolerances. `skipped` says why any sampler
// has none.
std::string format_comparison(const std::vector<v1::EstimateResponse>& runs,
                              const v1::EstimateRequest& request, const std::vector<std::string>& skipped);

// Each starts with its sampler.
std::vector<std::string> format_warnings(const std::vector<v1::EstimateResponse>& runs);

}  // namespace mcpi::cli
