// A report's value and slopes, from which the delta method makes its error bound.
#pragma once

#include <span>
#include <vector>

#include "model/ir/program.h"

namespace mcpi::model {

struct Linearization {
  double value = 0;
  // By each of Report::results. A ratio of means near 1e-177 has slopes near 1e177, so multiply each by its
  // result's standard error before squaring.
  std::vector<double> gradient;
};

// means[k] is the mean of report.results[k]; `values` are the model's. Where the report is undefined, as
// for 0/0, the value is not finite.
Linearization linearize(const Report& report, std::span<const double> values, std::span<const double> means);

}  // namespace mcpi::model
