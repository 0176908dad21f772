#include "engine/adapt/lookout.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/distributions/uniform.h"
#include "model/eval/evaluate.h"

namespace mcpi::adapt {
namespace {

double squared_distance(std::span<const double> a, std::span<const double> b) {
  return std::transform_reduce(a.begin(), a.end(), b.begin(), 0.0, std::plus(),
                               [](double x, double y) { return (x - y) * (x - y); });
}

struct Scout {
  std::size_t point;
  double gap;  // The squared distance to the nearest higher point.
};

// A point that is unusually far from any higher one may be on the flank of another peak, however low it is
// (Rodriguez and Laio, 2014). The sample's first `count` points fall in height.
std::vector<Scout> find_scouts(const Sample& falling, std::size_t count) {
  constexpr std::size_t kMostScouts = 4;
  constexpr double kUnusual = 2.5 * 2.5;
  std::vector<Scout> scouts;
  std::vector<double> gaps;
  for (std::size_t k = 1; k < count; ++k) {
    double gap = kInfinity;
    for (std::size_t j = 0; j < k; ++j)
      gap = std::min(gap, squared_distance(falling.point(k), falling.point(j)));
    scouts.push_back({k, gap});
    gaps.push_back(gap);
  }
  if (gaps.empty()) return {};
  const auto middle = gaps.begin() + std::ssize(gaps) / 2;
  std::ranges::nth_element(gaps, middle);
  std::erase_if(scouts, [&](const Scout& scout) { return !(scout.gap > kUnusual * *middle); });
  scouts.resize(std::min(scouts.size(), kMostScouts));
  return scouts;
}

// As a sample of one. A normal draw, which a stretch does not see, is at its median.
Sample sample_at(std::span<const double> point, const model::Model& watched, const Sample& like) {
  std::vector<u32> words(point.size());
  std::ranges::transform(point, words.begin(), [](double u) { return word_at_tail(u < 0 ? 0.5 : u); });
  return like.of_one(model::evaluate(watched, words), point);
}

// Steps along each axis in turn. It stops short of the finest steps, which would find only singularities.
Sample summit_above(std::vector<double> point, double step, const Focus& focus, const model::Model& watched,
                    const Sample& like) {
  constexpr double kLeastStep = 0x1p-10;
  constexpr std::int64_t kMostWork = 1 << 21;
  const auto height_at = [&] { return focus.log_needs(sample_at(point, watched, like))[0]; };
  double height = height_at();
  for (std::int64_t work = 0; step >= kLeastStep && work < kMostWork;) {
    const double before = height;
    for (double& u : point) {
      for (const double next : {u - step, u + step}) {
        if (u < 0 || next < kLeastStep || next > 1 - kLeastStep) continue;
        const double last = std::exchange(u, next);
        const double there = height_at();
        work += watched.program.cost + 1000;
        u = there > height ? next : last;
        height = std::max(height, there);
      }
    }
    if (!(height > before)) step /= 2;
  }
  return sample_at(point, watched, like);
}

}  // namespace

Lookout::Lookout(const Focus& focus, const Sample& even, const model::Model& watched)
    : known_(even.without_rows()) {
  constexpr std::size_t kKept = 1024;
  constexpr std::size_t kHighest = 256;
  const std::vector<double> log_needs = focus.log_needs(even);
  std::vector<std::size_t> order(even.size());
  std::iota(order.begin(), order.end(), 0);
  const auto higher = [&](std::size_t a, std::size_t b) {
    return std::pair(log_needs[a], a) > std::pair(log_needs[b], b);
  };
  std::ranges::partial_sort(order, order.begin() + kKept, higher);
  for (const std::size_t i : std::span(order).first(kKept)) known_.append(even, i);
  if (focus.has_event() && log_needs[order[0]] == log_needs[order[1]]) return;  // A plateau has no uphill.

  const auto count = static_cast<std::size_t>(
      std::ranges::count_if(log_needs, [](double each) { return std::isfinite(each); }));
  for (const auto [point, gap] : find_scouts(known_, std::min(count, kHighest))) {
    const std::span<const double> start = known_.point(point);
    known_.append(summit_above({start.begin(), start.end()}, std::sqrt(gap) / 8, focus, watched, even), 0);
  }
}

std::vector<std::span<const double>> Lookout::neglected(const Focus& focus,
                                                        const learn::Stretch& stretch) const {
  const std::vector<double> log_needs = focus.log_needs(known_);
  std::vector<std::span<const double>> points;
  for (std::size_t i = 0; i < known_.size(); ++i) {
    if (std::exp(log_needs[i]) * stretch.rough_weight(known_.point(i)) > kHugeWeight)
      points.push_back(known_.point(i));
  }
  return points;
}

}  // namespace mcpi::adapt
