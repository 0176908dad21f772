// Differences between twins of a program that have other params, on shared draws.
#pragma once

#include <map>
#include <vector>

#include "core/learn/step.h"
#include "model/ir/program.h"
#include "model/ir/workspace.h"

namespace mcpi::model {

// Other values for some params.
struct Point {
  std::map<int, int> multiples;  // Of each one's step, by param. None is 0.
  bool is_wide = false;          // Whether the steps are those for a second difference.

  auto operator<=>(const Point&) const = default;
};

// A derivative is the sum, over the points, of each one's weight times the change there; over the divisor.
struct Stencil {
  std::map<Point, double> weights;
  double divisor = 1;

  // In one param or two, of the second order of accuracy. A coarse one takes twice the steps.
  Stencil(std::span<const int> params, std::span<const learn::Step> steps, bool is_coarse);

  auto operator<=>(const Stencil&) const = default;
};

struct Difference {
  int result;
  Stencil stencil;
};

// Adds a hidden result for each. `values` has the program's own, as they are at each point.
Program add_differences(const Program& program, std::span<const Difference> wanted,
                        const std::map<Point, std::vector<double>>& values, Workspace& workspace);

}  // namespace mcpi::model
