#include "core/intervals.h"

#include <algorithm>
#include <boost/math/distributions/normal.hpp>
#include <boost/math/distributions/students_t.hpp>
#include <cmath>
#include <numbers>

namespace mcpi {
namespace {

using InDouble = boost::math::policies::policy<boost::math::policies::promote_double<false>>;

// How far a probability can rise above `p` before its Kullback-Leibler divergence from `p` reaches `limit`.
double rise_within(double p, double q, double limit) {
  const auto term = [](double share, double step) {
    return share > 0 ? -share * std::log1p(step / share) : 0;
  };
  double inside = 0;
  double outside = q;
  for (int halving = 0; halving < 100; ++halving) {
    const double step = (inside + outside) / 2;
    (term(p, step) + term(q, -step) < limit ? inside : outside) = step;
  }
  return outside;
}

}  // namespace

double normal_multiplier(double confidence) {
  return quantile(complement(boost::math::normal_distribution<double, InDouble>(), (1 - confidence) / 2));
}

double student_multiplier(double confidence, u64 degrees_of_freedom) {
  const boost::math::students_t_distribution<double, InDouble> t(static_cast<double>(degrees_of_freedom));
  return quantile(complement(t, (1 - confidence) / 2));
}

double anytime_multiplier(double confidence, u64 samples) {
  // The sequence is tightest near this count. It widens fast below it, where the normal law is least sure,
  // and very slowly above.
  constexpr double kTightestAt = 0x1p16;
  const double surprise = -2 * std::log1p(-confidence);
  const double mixed = static_cast<double>(samples) / kTightestAt * (surprise + std::log1p(surprise));
  return std::sqrt((1 + 1 / mixed) * (std::log1p(mixed) + surprise));
}

Interval wilson_interval(u64 hits, u64 trials, double confidence) {
  const auto n = static_cast<double>(trials);
  const auto h = static_cast<double>(hits);
  const double z = normal_multiplier(confidence);
  const double centre = (h + z * z / 2) / (n + z * z);
  const double reach = z * std::sqrt(h * static_cast<double>(trials - hits) / n + z * z / 4) / (n + z * z);
  return {hits == 0 ? 0 : centre - reach, hits == trials ? 1 : centre + reach};
}

Interval poisson_interval(u64 hits, u64 trials, double confidence) {
  const auto limit = [&](u64 count, double z) {
    const auto k = static_cast<double>(count);
    const double mean = count == 0 ? 0 : k * std::pow(1 - 1 / (9 * k) + z / (3 * std::sqrt(k)), 3);
    return std::clamp(mean / static_cast<double>(trials), 0.0, 1.0);
  };
  const double z = normal_multiplier(confidence);
  const u64 rarer = std::min(hits, trials - hits);
  const Interval share{limit(rarer, -z), limit(rarer + 1, z)};
  return rarer == hits ? share : Interval{1 - share.upper, 1 - share.lower};
}

Interval anytime_interval(u64 hits, u64 trials, double confidence) {
  // The mixture keeps each probability under which this count has a chance above (1 - confidence) / (n + 1).
  // That chance is exp(-n divergence) times its peak, which Stirling's formula bounds from above.
  const auto n = static_cast<double>(trials);
  const double p = static_cast<double>(hits) / n;
  const double q = static_cast<double>(trials - hits) / n;
  const double log_peak = p * q > 0 ? -std::log(2 * std::numbers::pi * n * p * q) / 2 : 0;
  const double limit = (log_peak + std::log((n + 1) / (1 - confidence))) / n;
  return {p - rise_within(q, p, limit), p + rise_within(p, q, limit)};
}

}  // namespace mcpi
