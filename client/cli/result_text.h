// One result and its interval, in words.
#pragma once

#include <string>

#include "client/cli/table.h"
#include "mcpi/v1/estimator.pb.h"

namespace mcpi::cli {

// The distance to the further end of its interval. It is infinite if the interval is open.
double half_width(const v1::Result& result);

// Whether its interval says anything. One of no width does not, unless the result is exact.
bool has_bound(const v1::Result& result);

bool is_open(const v1::Result& result);
bool missed_tolerance(const v1::Result& result);

std::string format_estimate(const v1::Result& result);    // 3.14155
std::string format_half_width(const v1::Result& result);  // 0.00010
std::string format_interval(const v1::Result& result);    // 3.14144 to 3.14165
std::string format_result(const v1::Result& result);      // pi = 3.14155 +/- 0.00010

// Its estimate, half-width and interval.
Row result_cells(const v1::Result& result);

}  // namespace mcpi::cli
