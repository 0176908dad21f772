#include "engine/adapt/lookout.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace mcpi::adapt {
namespace {

constexpr int kPatience = 3;  // In rounds.

double squared_distance(std::span<const double> a, std::span<const double> b) {
  return std::transform_reduce(a.begin(), a.end(), b.begin(), 0.0, std::plus(),
                               [](double x, double y) { return (x - y) * (x - y); });
}

}  // namespace

// A summit is a point that is unusually far from any higher one (Rodriguez and Laio, 2014).
Lookout::Lookout(const Focus& focus, const Sample& even) : known_(even.without_rows()) {
  constexpr std::size_t kKept = 1024;
  constexpr std::size_t kHighest = 256;
  constexpr std::size_t kMostScouts = 4;
  constexpr double kUnusual = 2.5 * 2.5;
  const std::vector<double> log_needs = focus.log_needs(even);
  std::vector<std::size_t> order(even.size());
  std::iota(order.begin(), order.end(), 0);
  const auto higher = [&](std::size_t a, std::size_t b) {
    return std::pair(log_needs[a], a) > std::pair(log_needs[b], b);
  };
  std::ranges::partial_sort(order, order.begin() + kKept, higher);
  for (const std::size_t i : std::span(order).first(kKept)) known_.append(even, i);
  if (focus.has_event() && log_needs[order[0]] == log_needs[order[1]]) return;  // A plateau has no uphill.

  std::vector<double> gaps;
  for (std::size_t k = 1; k < kHighest && std::isfinite(log_needs[order[k]]); ++k) {
    double gap = kInfinity;
    for (std::size_t j = 0; j < k; ++j)
      gap = std::min(gap, squared_distance(known_.point(k), known_.point(j)));
    scouts_.push_back({k, gap / 4, kPatience});
    gaps.push_back(gap / 4);
  }
  if (gaps.empty()) return;
  const auto middle = gaps.begin() + std::ssize(gaps) / 2;
  std::ranges::nth_element(gaps, middle);
  std::erase_if(scouts_, [&](const Scout& scout) { return !(scout.reach > kUnusual * *middle); });
  scouts_.resize(std::min(scouts_.size(), kMostScouts));
}

void Lookout::climb(const Focus& focus, const Sample& latest, std::vector<double>& log_needs) {
  constexpr double kLeastRise = 0.7;
  std::erase_if(scouts_, [](const Scout& scout) { return scout.patience == 0; });
  if (scouts_.empty()) return;
  const std::vector<double> heights = focus.log_needs(latest);
  for (Scout& scout : scouts_) {
    std::optional<std::size_t> best;
    for (std::size_t i = 0; i < latest.size(); ++i) {
      const bool is_higher = heights[i] > (best ? heights[*best] : log_needs[scout.point] + kLeastRise);
      if (is_higher && squared_distance(latest.point(i), known_.point(scout.point)) < scout.reach / 4)
        best = i;
    }
    scout.patience = best ? kPatience + 1 : scout.patience;
    --scout.patience;
    if (!best) continue;
    scout.point = known_.size();
    known_.append(latest, *best);
    log_needs.push_back(heights[*best]);
  }
}

std::vector<std::span<const double>> Lookout::neglected(const Focus& focus, const Sample& latest,
                                                        const learn::Stretch& stretch) {
  constexpr double kCrowded = 0.01;
  std::vector<double> log_needs = focus.log_needs(known_);
  climb(focus, latest, log_needs);
  std::vector<std::span<const double>> points;
  for (const Scout& scout : scouts_) {
    const std::span<const double> point = known_.point(scout.point);
    const double weight = stretch.rough_weight(point);
    // Once it is high and has samples enough, the stretch climbs the rest by itself.
    const bool is_served = log_needs[scout.point] > 0 && weight < kCrowded;
    if (!is_served && (scout.patience == kPatience || weight > kCrowded)) points.push_back(point);
  }
  for (std::size_t i = 0; i < known_.size(); ++i) {
    if (std::exp(log_needs[i]) * stretch.rough_weight(known_.point(i)) > kHugeWeight)
      points.push_back(known_.point(i));
  }
  return points;
}

}  // namespace mcpi::adapt
