// What --plot draws of a sweep: as charts, and as SVG.
#pragma once

#include <string>
#include <vector>

#include "client/plot/chart.h"
#include "mcpi/v1/checkpoint.pb.h"

namespace mcpi::plot {

// A chart for each result that the terminal shows, against the name that has the most values. The other
// names make a curve for each of their points. A table with more cells than the sweep has points is one chart
// instead, with a curve for each point, and so is a histogram.
Picture sweep_picture(const std::vector<v1::SweepPoint>& points);
inline std::string sweep(const std::vector<v1::SweepPoint>& points) { return sweep_picture(points).svg(); }

}  // namespace mcpi::plot
