// Replies made by hand, for the tests of how they are shown.
#pragma once

#include <fmt/format.h>

#include <limits>
#include <string>
#include <vector>

#include "mcpi/v1/checkpoint.pb.h"

namespace mcpi::replies {

inline constexpr double kInfinity = std::numeric_limits<double>::infinity();

inline void fill(v1::Result& result, double value, double bound) {
  result.set_value(value);
  result.set_standard_error(bound / 2);
  result.set_lower(value - bound);
  result.set_upper(value + bound);
}

inline v1::Result& add_result(v1::EstimateResponse& estimate, const std::string& name, double value,
                              double bound = 0.5) {
  v1::Result& result = *estimate.add_results();
  result.set_name(name);
  fill(result, value, bound);
  return result;
}

inline void add_warning(v1::EstimateResponse& estimate, v1::WarningCode code, const std::string& result,
                        const std::string& message) {
  v1::Warning& warning = *estimate.add_warnings();
  warning.set_code(code);
  warning.set_result(result);
  warning.set_message(message);
}

// Of "y". Its edges rise from 0 by `width`, and each bin has a bound of 0.125.
inline v1::Histogram& add_histogram(v1::EstimateResponse& estimate, const std::string& name,
                                    const std::vector<double>& bins, double width = 1) {
  v1::Histogram& histogram = *estimate.add_histograms();
  histogram.set_name(name);
  histogram.set_variable("y");
  histogram.set_first_result(estimate.results_size());
  histogram.add_edges(0);
  for (int i = 1; const double value : bins) {
    add_result(estimate, fmt::format("{}[{}]", name, i), value, 0.125);
    histogram.add_edges(width * i++);
  }
  return histogram;
}

// It is marked on the newest histogram.
inline v1::Result& add_quantile(v1::EstimateResponse& estimate, const std::string& name, double share,
                                double value) {
  v1::Histogram::Mark& mark = *estimate.mutable_histograms()->rbegin()->add_marks();
  mark.set_result(estimate.results_size());
  mark.set_share(share);
  return add_result(estimate, name, value);
}

inline v1::EstimateResponse run_of(std::uint64_t samples) {
  v1::EstimateResponse estimate;
  estimate.set_samples(samples);
  estimate.set_confidence(0.95);
  estimate.set_sampler("philox");
  return estimate;
}

// A sweep of "a" from 1.
inline std::vector<v1::SweepPoint> sweep_of(const std::vector<v1::EstimateResponse>& runs) {
  std::vector<v1::SweepPoint> points;
  for (const v1::EstimateResponse& run : runs) {
    v1::Setting& setting = *points.emplace_back().add_settings();
    setting.set_name("a");
    setting.set_value(static_cast<double>(points.size()));
    *points.back().mutable_estimate() = run;
  }
  return points;
}

}  // namespace mcpi::replies
