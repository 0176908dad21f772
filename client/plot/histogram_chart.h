// A histogram in a picture.
#pragma once

#include <cstddef>
#include <string>

#include "client/plot/curve.h"
#include "mcpi/v1/estimator.pb.h"

namespace mcpi::plot {

// Its bins with their error bars, and its quantiles. `count` and `title` are as for chart_among.
Chart histogram_chart(const v1::EstimateResponse& run, const v1::Histogram& histogram, std::size_t count,
                      const std::string& title);

// Each bin over its width, at its middle, so that histograms with other edges can share a chart.
Curve density_curve(const v1::EstimateResponse& run, const v1::Histogram& histogram);

}  // namespace mcpi::plot
