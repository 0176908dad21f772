#include "core/learn/pilot_values.h"

#include <algorithm>
#include <boost/sort/pdqsort/pdqsort.hpp>
#include <cmath>
#include <numeric>
#include <utility>

namespace mcpi::learn {

PilotValues::PilotValues(std::span<const double> values, std::span<const double> weights) {
  if (weights.empty()) {
    values_.assign(values.begin(), values.end());
    boost::sort::pdqsort_branchless(values_.begin(), values_.end());
  } else {
    std::vector<std::pair<double, double>> weighted;
    for (std::size_t i = 0; i < values.size(); ++i) {
      if (weights[i] > 0) weighted.emplace_back(values[i], weights[i]);
    }
    std::ranges::sort(weighted);
    double total = 0;
    for (const auto& [value, weight] : weighted) {
      values_.push_back(value);
      ranks_.push_back(total += weight);
      weights_.push_back(weight);
    }
  }
  if (values_.empty()) values_.push_back(0);
}

std::size_t PilotValues::place_of(double share) const {
  const auto count = static_cast<double>(values_.size());
  const double place =
      ranks_.empty()
          ? std::ceil(share * count) - 1
          : static_cast<double>(std::ranges::lower_bound(ranks_, share * ranks_.back()) - ranks_.begin());
  return static_cast<std::size_t>(std::clamp(place, 0.0, count - 1));
}

double PilotValues::quantile(double share) const { return values_[place_of(share)]; }

PilotValues::Noise PilotValues::noise_at(double share) const {
  const auto count = static_cast<double>(values_.size());
  if (weights_.empty()) return {std::sqrt(share * (1 - share) / count), 1 / count};
  const auto squares_of = [this](std::span<const double> some) {
    return std::inner_product(some.begin(), some.end(), some.begin(), 0.0) / (ranks_.back() * ranks_.back());
  };
  const double below = squares_of(std::span(weights_).first(place_of(share) + 1));
  const double above = squares_of(std::span(weights_).subspan(place_of(share)));
  return {std::sqrt(below * (1 - share) * (1 - share) + above * share * share),
          share > 0.5 ? above / (1 - share) : below / share};
}

}  // namespace mcpi::learn
