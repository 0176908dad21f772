// A sweep, in words. It has at least one point, and each has results.
#pragma once

#include <string>
#include <vector>

#include "client/cli/table.h"
#include "mcpi/v1/checkpoint.pb.h"

namespace mcpi::cli {

// As `result_rows` and `notes_on_run` are for one estimate.
std::vector<Row> sweep_rows(const std::vector<v1::SweepPoint>& points);
std::vector<Row> notes_on_sweep(const std::vector<v1::SweepPoint>& points);

std::string format_sweep(const std::vector<v1::SweepPoint>& points);

// As for one estimate, with names such as "call at strike=80".
std::vector<std::string> format_warnings(const std::vector<v1::SweepPoint>& points);
std::vector<std::string> late_results(const std::vector<v1::SweepPoint>& points);

}  // namespace mcpi::cli
