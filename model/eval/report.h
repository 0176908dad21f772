// A report's value and slopes, from which the delta method makes its error bound.
#pragma once

#include <span>
#include <vector>

#include "model/ir/program.h"

namespace mcpi::model {

struct Linearization {
  double value = 0;
  // By each of Report::statistics. A ratio of means near 1e-177 has slopes near 1e177, so multiply each by
  // its statistic's standard error before squaring.
  std::vector<double> gradient;
};

// inputs[k] is the value of report.statistics[k]; `values` are the model's. Where the report is undefined, as
// for 0/0, the value is not finite.
Linearization linearize(const Report& report, std::span<const double> values, std::span<const double> inputs);

// The same for each number that the report divides by, or for the first few.
std::vector<Linearization> linearize_divisors(const Report& report, std::span<const double> values,
                                              std::span<const double> inputs);

}  // namespace mcpi::model
