// Sobol' indices, ranked in text.
#pragma once

#include <string>
#include <vector>

#include "client/cli/table.h"
#include "client/ranking.h"

namespace mcpi::cli {

// A line and a bar for each result and input. Of many, it shows the inputs that matter most, for the first
// and last few results. Nothing for a run without indices.
std::vector<Row> ranking_rows(const v1::EstimateResponse& run);
std::string format_rankings(const v1::EstimateResponse& run);

// Adds a key to those bars, and how to get any lines that were left out.
void note_on_rankings(const v1::EstimateResponse& run, std::vector<Row>& notes);

// A ranking on one line, for a table of many: "x1 0.56, x2 0.44, x3 0.24".
std::string outline_ranking(const v1::EstimateResponse& run, const client::Ranking& ranking);

}  // namespace mcpi::cli
