// A view of the runs of a sweep or a comparison, which must outlive it.
#pragma once

#include <algorithm>
#include <vector>

#include "mcpi/v1/checkpoint.pb.h"

namespace mcpi::cli {

using RunList = std::vector<const v1::EstimateResponse*>;

inline RunList runs_in(const std::vector<v1::EstimateResponse>& estimates) {
  RunList runs(estimates.size());
  std::ranges::transform(estimates, runs.begin(), [](const auto& estimate) { return &estimate; });
  return runs;
}

inline RunList runs_in(const std::vector<v1::SweepPoint>& points) {
  RunList runs(points.size());
  std::ranges::transform(points, runs.begin(), [](const auto& point) { return &point.estimate(); });
  return runs;
}

}  // namespace mcpi::cli
