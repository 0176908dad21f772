// Histograms, drawn in text.
#pragma once

#include <string>

#include "client/cli/table.h"
#include "mcpi/v1/estimator.pb.h"

namespace mcpi::cli {

// A heading and then a bar a line, with the quantiles marked. If the bins are many, neighbours share a bar.
std::string format_bars(const v1::EstimateResponse& run, const v1::Histogram& histogram);

// A histogram on one line, for a table of many: its range, its widest bound, what lies outside, and its
// shape.
Row outline_headings();
Row outline_cells(const v1::EstimateResponse& run, const v1::Histogram& histogram);

}  // namespace mcpi::cli
