#include "engine/job/forecast.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "core/intervals.h"
#include "core/spread.h"

namespace mcpi {
namespace {

constexpr double kRootRate = 0.5;
constexpr double kBestRate = 1.5;  // Scrambled nets on smooth integrands.
constexpr std::size_t kDoublingsFitted = 12;

// The least-squares rate r in bound = c / samples^r, over the last milestones up to `grown` samples.
double fitted_rate(std::span<const Summary> milestones, std::size_t result, u64 grown) {
  Spread log_samples;
  Spread log_bound;
  double products = 0;
  for (auto at = milestones.rbegin(); at != milestones.rend() && log_bound.count < kDoublingsFitted; ++at) {
    const double bound = at->results[result].half_width();
    if (at->samples > grown || bound <= 0 || std::isinf(bound)) continue;
    const double x = std::log(static_cast<double>(at->samples));
    const double y = std::log(bound);
    log_bound.add(y);
    products += (x - log_samples.mean) * (y - log_bound.mean);
    log_samples.add(x);
  }
  if (log_bound.count < 3) return kRootRate;
  return std::clamp(-products / log_samples.squares, kRootRate, kBestRate);
}

// The samples at which a bound is `shrink` times smaller. The trend is two straight lines on log axes, which
// meet where the replicates are full.
double quasi_random_samples(double samples, double shrink, double growing_rate, double grown) {
  const double left = shrink * std::pow(samples / grown, samples < grown ? growing_rate : kRootRate);
  return grown * std::pow(left, 1 / (left < 1 ? growing_rate : kRootRate));
}

}  // namespace

double samples_for_tolerance(const Tolerance& tolerance, const Summary& now,
                             std::span<const Summary> milestones, const Layout& layout) {
  const auto samples = static_cast<double>(now.samples);
  double most = 0;
  for (std::size_t i = 0; i < now.results.size(); ++i) {
    const Result& result = now.results[i];
    if (result.support == Support::kExact || result.is_bin) continue;
    if (result.support != Support::kNone && result.half_width() == 0) continue;
    const double allowed = tolerance.half_width_for(result);
    if (result.support == Support::kNone || allowed == 0) return std::numeric_limits<double>::infinity();
    const double shrink = result.half_width() / allowed;
    most =
        std::max(most, layout.quasi_random()
                           ? quasi_random_samples(samples, shrink, fitted_rate(milestones, i, layout.grown()),
                                                  static_cast<double>(layout.grown()))
                           : samples * std::pow(shrink, 1 / kRootRate));
  }
  return most;
}

double fewest_for_tolerance(const Tolerance& tolerance, std::span<const Result> means, u64 samples,
                            double confidence) {
  constexpr double kMostDrift = 8;  // Of a value, in standard errors. A relative tolerance moves with it.
  const double multiplier = normal_multiplier(confidence);
  double shrink = 1;
  for (const Result& mean : means) {
    if (mean.support != Support::kFull) continue;
    const double allowed =
        tolerance.half_width_for({.value = std::abs(mean.value) + kMostDrift * mean.standard_error});
    if (allowed > 0) shrink = std::max(shrink, multiplier * mean.standard_error / allowed);
  }
  return shrink * static_cast<double>(samples);
}

}  // namespace mcpi
