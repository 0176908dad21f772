// What --csv prints: a row for each result of each run, with numbers that read back as the same doubles.
#pragma once

#include <string>
#include <vector>

#include "client/cli/table.h"
#include "mcpi/v1/checkpoint.pb.h"

namespace mcpi::cli {

// A cell that a spreadsheet takes as this text, and never as a formula.
std::string csv_text(const std::string& text);

std::string format_csv(const v1::EstimateResponse& run);
std::string format_sweep_csv(const std::vector<v1::SweepPoint>& points);
std::string format_comparison_csv(const std::vector<v1::EstimateResponse>& runs);

// Says on stderr what a CSV has no place for: the warnings, and a fresh seed, which a spreadsheet would
// round.
void tell_beside_csv(const v1::EstimateRequest& request, const v1::EstimateResponse& run,
                     const std::vector<std::string>& warnings);

}  // namespace mcpi::cli
