// A mixture of normals, from which a model's coordinates are drawn as normal scores.
#pragma once

#include <span>
#include <vector>

namespace mcpi::learn {

// The first component is always the model's own distribution, which bounds the weights. The second is a wider
// one, which keeps looking for regions that the pilot missed. The count of components depends on the
// dimension alone, so that a new fit needs no new kernel; those that are not needed have no share.
//
// In a component, each coordinate is normal about its mean plus the earlier coordinates times their slopes.
struct Mixture {
  int dimension = 0;
  bool correlated = false;
  std::vector<double> shares;      // Multiples of 1/64, which a quasi-random sampler deals out exactly.
  std::vector<double> means;       // By component and coordinate.
  std::vector<double> deviations;  // Likewise.
  std::vector<double> slopes;      // By component, coordinate and earlier coordinate, if it is correlated.

  // With only the first two components.
  static Mixture searching(int dimension, bool may_correlate);

  int size() const { return static_cast<int>(shares.size()); }

  // The model's own density over the mixture's.
  double weight_at(std::span<const double> point) const;

  // To weighted points, which go by point and coordinate. An event has a sharp edge and a long tail behind
  // it, so its components are kept wider than its points.
  void fit(std::span<const double> points, std::span<const double> weights, bool is_event);

  // How many components the last fit took.
  int regions = 0;
};

}  // namespace mcpi::learn
