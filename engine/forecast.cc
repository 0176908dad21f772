#include "engine/forecast.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "core/spread.h"

namespace mcpi {
namespace {

constexpr double kRootRate = 0.5;
constexpr double kBestRate = 1.5;  // Scrambled nets on smooth integrands.
constexpr std::size_t kDoublingsFitted = 12;

// The least-squares rate r in bound = c / samples^r, over the last milestones up to `grown` samples.
double fitted_rate(std::span<const Summary> milestones, u64 grown) {
  Spread log_samples;
  Spread log_bound;
  double products = 0;
  for (auto at = milestones.rbegin(); at != milestones.rend() && log_bound.count < kDoublingsFitted; ++at) {
    if (at->samples > grown || at->half_width() <= 0) continue;
    const double x = std::log(static_cast<double>(at->samples));
    const double y = std::log(at->half_width());
    log_bound.add(y);
    products += (x - log_samples.mean) * (y - log_bound.mean);
    log_samples.add(x);
  }
  if (log_bound.count < 3) return kRootRate;
  return std::clamp(-products / log_samples.squares, kRootRate, kBestRate);
}

}  // namespace

double samples_for_tolerance(double tolerance, const Summary& now, std::span<const Summary> milestones,
                             const Layout& layout) {
  const auto samples = static_cast<double>(now.samples);
  if (!layout.quasi_random()) return samples * std::pow(now.half_width() / tolerance, 1 / kRootRate);

  // The trend is two straight lines on log axes, which meet where the replicates are full.
  const auto grown = static_cast<double>(layout.grown());
  const double growing_rate = fitted_rate(milestones, layout.grown());
  const double at_grown =
      now.half_width() * std::pow(samples / grown, samples < grown ? growing_rate : kRootRate);
  return grown * std::pow(at_grown / tolerance, 1 / (tolerance > at_grown ? growing_rate : kRootRate));
}

}  // namespace mcpi
