// Lepage's map (1978): each coordinate is stretched on its own, so that each of its bins holds as much of the
// integral. model/adapt/stretch.cc draws a smooth curve through the edges.
#pragma once

#include <span>
#include <vector>

namespace mcpi::learn {

struct Stretch {
  static constexpr int kBins = 128;

  std::vector<double> edges;  // For each coordinate, kBins + 1 that rise from 0 to 1.

  static Stretch none(int dimension);

  int dimension() const { return static_cast<int>(edges.size()) / (kBins + 1); }
  std::span<const double> edges_of(int coordinate) const {
    return std::span(edges).subspan(static_cast<std::size_t>(coordinate) * (kBins + 1), kBins + 1);
  }

  // In these, a coordinate below 0 is one that the sample did not draw.
  int bin_of(int coordinate, double value) const;
  double rough_weight(std::span<const double> point) const;  // As if each bin were filled evenly.

  double steepest_step() const;  // The greatest ratio between the widths of neighbouring bins.

  // Moves the edges toward an equal mass in each bin. The masses go by coordinate and bin. A `step` of 1
  // would go all the way.
  void refine(std::span<const double> masses, double step);
};

}  // namespace mcpi::learn
