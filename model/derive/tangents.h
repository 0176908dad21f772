// Forward-mode differentiation of a program.
#pragma once

#include <span>

#include "model/ir/program.h"
#include "model/ir/workspace.h"

namespace mcpi::model {

struct Tangent {
  int result;
  int param;  // In the workspace's trace.

  auto operator<=>(const Tangent&) const = default;
};

// Adds a hidden result for each: the slope along a sample's own path, which takes no account of jumps.
Program add_tangents(const Program& program, std::span<const Tangent> wanted, Workspace& workspace);

}  // namespace mcpi::model
