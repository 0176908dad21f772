// A picture of a model's results: which of them share a chart, and how the charts are put together.
#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <vector>

#include "client/plot/chart.h"
#include "client/result_tables.h"

namespace mcpi::plot {

// What each chart shows: a table, or one result. A table too short for a curve, or with fewer than
// `least_cells`, has a chart for each cell.
std::vector<client::ResultTable> chart_subjects(const client::ResultNames& names,
                                                std::size_t least_cells = 0);

// The whole picture under `title`, or a smaller chart among `count`, under its own `name`.
Chart chart_among(std::size_t count, const std::string& title, const std::string& name, Axis x, Axis y);

// `draw` makes each of `count` charts from its number. If they are too many, the title says how many are
// drawn.
Picture picture_of(std::size_t count, std::string title, const std::function<Chart(std::size_t)>& draw);

}  // namespace mcpi::plot
