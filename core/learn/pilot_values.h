// One variable's values in a pilot, in rising order.
#pragma once

#include <span>
#include <vector>

namespace mcpi::learn {

class PilotValues {
 public:
  // With no weights, all count alike. Values of no weight are left out, and if none remains, a 0 stands in.
  PilotValues(std::span<const double> values, std::span<const double> weights);

  std::span<const double> values() const { return values_; }
  double least() const { return values_.front(); }
  double greatest() const { return values_.back(); }

  // The least value with at least this share at or below it.
  double quantile(double share) const;

  // How many values of equal weight would be worth as much.
  double effective_count() const { return effective_count_; }

 private:
  std::vector<double> values_;
  std::vector<double> ranks_;  // The weight at or below each. Empty if all count alike.
  double effective_count_ = 1;
};

}  // namespace mcpi::learn
