#include "core/learn/stretch.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

namespace mcpi::learn {
namespace {

constexpr int kBins = Stretch::kBins;

// This much mass is spread evenly over the range, to keep all of it in reach.
constexpr double kEvenShare = 0.1;

void refine_axis(std::span<double> edges, std::span<const double> masses, double step) {
  const double total = std::accumulate(masses.begin(), masses.end(), 0.0);
  if (!(total > 0)) return;
  std::array<double, kBins + 1> up_to{};
  for (int bin = 0; bin < kBins; ++bin) {
    const double smoothed =
        masses[std::max(bin - 1, 0)] + 2 * masses[bin] + masses[std::min(bin + 1, kBins - 1)];
    up_to[bin + 1] =
        up_to[bin] + std::pow(smoothed / 4 / total + kEvenShare * (edges[bin + 1] - edges[bin]), step);
  }

  std::array<double, kBins + 1> moved{};
  for (int edge = 1, bin = 0; edge < kBins; ++edge) {
    const double wanted = up_to[kBins] * edge / kBins;
    while (up_to[bin + 1] < wanted) ++bin;
    moved[edge] =
        std::lerp(edges[bin], edges[bin + 1], (wanted - up_to[bin]) / (up_to[bin + 1] - up_to[bin]));
  }
  moved[kBins] = 1;
  const auto too_near = [](double low, double high) { return high - low < 0x1p-44 * high + 0x1p-100; };
  if (std::ranges::adjacent_find(moved, too_near) == moved.end()) std::ranges::copy(moved, edges.begin());
}

}  // namespace

Stretch Stretch::none(int dimension) {
  Stretch even;
  for (int i = 0; i < dimension * (kBins + 1); ++i) even.edges.push_back(i % (kBins + 1) / double{kBins});
  return even;
}

int Stretch::bin_of(int coordinate, double value) const {
  const double* own = edges_of(coordinate).data();
  int bin = 0;
  for (int step = kBins / 2; step > 0; step /= 2) bin += own[bin + step] <= value ? step : 0;
  return bin;
}

double Stretch::rough_weight(std::span<const double> point) const {
  double weight = 1;
  for (int j = 0; j < dimension(); ++j) {
    const int bin = bin_of(j, point[j]);
    if (point[j] >= 0) weight *= kBins * (edges_of(j)[bin + 1] - edges_of(j)[bin]);
  }
  return weight;
}

double Stretch::steepest_step() const {
  double steepest = 1;
  for (int j = 0; j < dimension(); ++j) {
    const std::span<const double> own = edges_of(j);
    for (int edge = 1; edge < kBins; ++edge) {
      const double ratio = (own[edge + 1] - own[edge]) / (own[edge] - own[edge - 1]);
      steepest = std::max({steepest, ratio, 1 / ratio});
    }
  }
  return steepest;
}

void Stretch::refine(std::span<const double> masses, double step) {
  for (std::size_t j = 0; j < masses.size() / kBins; ++j)
    refine_axis(std::span(edges).subspan(j * (kBins + 1), kBins + 1), masses.subspan(j * kBins, kBins), step);
}

}  // namespace mcpi::learn
