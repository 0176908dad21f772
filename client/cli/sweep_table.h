// A sweep, in words. It has at least one point, and each has results.
#pragma once

#include <string>
#include <vector>

#include "mcpi/v1/checkpoint.pb.h"

namespace mcpi::cli {

std::string format_sweep(const std::vector<v1::SweepPoint>& points);

// As for one estimate, with names such as "call at strike=80".
std::vector<std::string> format_warnings(const std::vector<v1::SweepPoint>& points);
std::vector<std::string> late_results(const std::vector<v1::SweepPoint>& points);

}  // namespace mcpi::cli
