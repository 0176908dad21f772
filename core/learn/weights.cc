#include "core/learn/weights.h"

#include <Eigen/Core>
#include <algorithm>
#include <cmath>

namespace mcpi::learn {

double effective_count(std::span<const double> weights) {
  const Eigen::Map<const Eigen::ArrayXd> all(weights.data(), std::ssize(weights));
  const double largest = all.abs().maxCoeff();
  return largest > 0 ? std::pow((all / largest).abs().sum(), 2) / (all / largest).square().sum() : 0;
}

std::vector<double> weights_from(std::span<const double> log_weights, double power) {
  constexpr double kNegligible = -60;
  const double largest = std::ranges::max(log_weights);
  std::vector<double> weights(log_weights.size());
  std::ranges::transform(log_weights, weights.begin(), [&](double log_weight) {
    const double exponent = power * (log_weight - largest);
    return exponent > kNegligible ? std::exp(exponent) : 0;
  });
  return weights;
}

std::vector<double> tempered(std::span<const double> log_weights, double wanted) {
  constexpr int kHalvings = 7;
  const auto some = std::ranges::count_if(log_weights, [](double each) { return std::isfinite(each); });
  wanted = std::min(wanted, static_cast<double>(some) / 2);
  std::vector<double> weights = weights_from(log_weights);
  if (effective_count(weights) >= wanted) return weights;

  double enough = -48;  // The power's logarithm to base 2.
  double too_few = 0;
  for (int i = 0; i < kHalvings; ++i) {
    const double middle = (enough + too_few) / 2;
    (effective_count(weights_from(log_weights, std::exp2(middle))) >= wanted ? enough : too_few) = middle;
  }
  return weights_from(log_weights, std::exp2(enough));
}

}  // namespace mcpi::learn
