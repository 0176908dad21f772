// A change of a model's variables. Whatever its numbers are, every result keeps its value.
#pragma once

#include <span>
#include <variant>
#include <vector>

#include "core/learn/mixture.h"
#include "core/learn/rotation.h"
#include "core/learn/stretch.h"
#include "core/precision.h"
#include "model/ir/program.h"
#include "model/ir/workspace.h"

namespace mcpi::model {

// With a rotation, a mixture is of its directions alone. A stretch goes without one.
struct Method {
  learn::Rotation rotation;
  std::variant<std::monostate, learn::Stretch, learn::Mixture> map;

  bool rotates() const { return rotation.directions > 0; }
  bool weighs() const { return map.index() != 0; }
};

// For the run. Results take the weight as a factor, or if there are statistics beyond means, as a log-weight.
// The method's numbers become values, so methods of one shape give one program.
Program change_variables(const Program& program, const Method& method, Precision precision,
                         Workspace& workspace);

// For a pilot. Results stay as they are, and more follow them: the logarithm of the weight, and the blur of
// redraw.h. If the coordinates that the map gave are wanted, they come last, and the blur is left at 0.
Program watch_variables(const Program& program, const Method& method, bool with_coordinates,
                        Precision precision, Workspace& workspace);

// Keeps only these results, and no reports. Then comes each one's margin, which rises toward where the result
// is not 0, or else a constant. For `a > b` it is a - b; `and` takes the least of two, and `or` the greatest.
Program with_margins(const Program& program, std::span<const int> results, Workspace& workspace);

// How a program uses its coordinates.
struct Coordinates {
  explicit Coordinates(const Program& program);

  int normal = 0;  // In a sample.
  int other = 0;
  int places = 0;  // In the code, where a loop's body counts once.
  bool may_leave = false;
};

}  // namespace mcpi::model
