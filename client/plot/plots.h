// What --plot draws: as charts, and as SVG.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "client/plot/chart.h"
#include "mcpi/v1/estimator.pb.h"

namespace mcpi::plot {

struct Scatter {
  std::string sampler;
  std::uint64_t seed = 0;
  std::uint32_t dimensions = 0;
  std::uint64_t total = 0;  // Points, of which only the first may have been kept.
  std::vector<Point> hits;
  std::vector<Point> others;
};

// Hits and misses with the arc or, in more dimensions, the first two coordinates.
Chart points_chart(const Scatter& scatter);
inline std::string points(const Scatter& scatter) { return points_chart(scatter).svg(); }

// The estimate and its interval over the run's history, with a chart for each result. A table has one chart,
// of its cells, and so has a histogram. Sobol' indices come first, as ranked bars.
Picture convergence_picture(const v1::EstimateResponse& run);
inline std::string convergence(const v1::EstimateResponse& run) { return convergence_picture(run).svg(); }

// Each run's error over its history, on logarithmic axes, with a chart for each result. A table or a
// histogram has one chart, of the cell with the widest bound.
std::string comparison(const std::vector<v1::EstimateResponse>& runs);

}  // namespace mcpi::plot
