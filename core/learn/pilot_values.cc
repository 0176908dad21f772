#include "core/learn/pilot_values.h"

#include <algorithm>
#include <boost/sort/pdqsort/pdqsort.hpp>
#include <cmath>
#include <utility>

namespace mcpi::learn {

PilotValues::PilotValues(std::span<const double> values, std::span<const double> weights) {
  if (weights.empty()) {
    values_.assign(values.begin(), values.end());
    boost::sort::pdqsort_branchless(values_.begin(), values_.end());
    effective_count_ = std::max(static_cast<double>(values_.size()), 1.0);
  } else {
    std::vector<std::pair<double, double>> weighted;
    for (std::size_t i = 0; i < values.size(); ++i) {
      if (weights[i] > 0) weighted.emplace_back(values[i], weights[i]);
    }
    std::ranges::sort(weighted);
    double total = 0;
    double squares = 0;
    for (const auto& [value, weight] : weighted) {
      values_.push_back(value);
      ranks_.push_back(total += weight);
      squares += weight * weight;
    }
    if (squares > 0) effective_count_ = total * total / squares;
  }
  if (values_.empty()) values_.push_back(0);
}

double PilotValues::quantile(double share) const {
  const auto count = static_cast<double>(values_.size());
  const double place =
      ranks_.empty()
          ? std::ceil(share * count) - 1
          : static_cast<double>(std::ranges::lower_bound(ranks_, share * ranks_.back()) - ranks_.begin());
  return values_[static_cast<std::size_t>(std::clamp(place, 0.0, count - 1))];
}

}  // namespace mcpi::learn
