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

  // The standard error of that share, and the share of one value in the nearer tail.
  struct Noise {
    double error;
    double step;
  };
  Noise noise_at(double share) const;

 private:
  std::size_t place_of(double share) const;

  std::vector<double> values_;
  std::vector<double> ranks_;    // The weight at or below each. Empty if all count alike.
  std::vector<double> weights_;  // Likewise.
};

}  // namespace mcpi::learn
