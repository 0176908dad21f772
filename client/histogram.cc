#include "client/histogram.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdint>

namespace mcpi::client {

bool histograms_fit(const v1::EstimateResponse& run) {
  const auto is_result = [&](std::int64_t place) { return place < run.results_size(); };
  return std::ranges::all_of(run.histograms(), [&](const v1::Histogram& histogram) {
    const std::int64_t bins = bin_count(histogram);
    return bins > 0 && is_result(histogram.first_result() + bins - 1) &&
           std::ranges::all_of(histogram.marks(), is_result, &v1::Histogram::Mark::result);
  });
}

std::string bin_quantity(const v1::Histogram& histogram) {
  return histogram.integral() ? "integral" : "probability";
}

std::string mark_label(const v1::EstimateResponse& run, const v1::Histogram::Mark& mark) {
  const std::string& name = marked_result(run, mark).name();
  return fmt::format("{:.12g}%{}", 100 * mark.share(), name.ends_with(')') ? " quantile" : ": " + name);
}

}  // namespace mcpi::client
