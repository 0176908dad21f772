// An estimate, in words.
#pragma once

#include <string>

#include "mcpi/v1/estimator.pb.h"

namespace mcpi::cli {

double half_width(const v1::Result& result);

// Whether its interval says anything. One of no width does not, unless the result is exact.
bool has_bound(const v1::Result& result);

// One line, for a job that is running.
std::string format_progress(const v1::EstimateResponse& estimate);

// Several lines, for a job that has ended.
std::string format_report(const v1::EstimateResponse& estimate);

}  // namespace mcpi::cli
