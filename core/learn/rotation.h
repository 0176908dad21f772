// A rotation of a model's normal draws that gives the first coordinates to the directions that matter most.
#pragma once

#include <span>
#include <vector>

namespace mcpi::learn {

// A sample carries one normal for each direction. Each draw turns a fresh normal against them, from the last
// to the first, so no path is stored. Any angles leave the draws independent and normal.
struct Rotation {
  int directions = 0;
  std::vector<double> angles;  // By coordinate and direction.
};

struct Directions {
  int dimension = 0;
  std::vector<double> vectors;  // By direction and coordinate. They are orthonormal.
  std::vector<double> shares;   // Of the gradients' squares, along each.

  // Onto the first so many.
  Rotation rotation(int count) const;
};

// The leading eigenvectors of the mean of gradient times gradient. The gradients go by point and coordinate.
Directions leading_directions(std::span<const double> gradients, int dimension, int count);

}  // namespace mcpi::learn
