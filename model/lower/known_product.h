// The product of two matrices that need no sample.
#pragma once

#include <span>
#include <vector>

#include "model/ir/workspace.h"

namespace mcpi::model {

// All three come row by row. The product has so many rows and columns.
std::vector<Value> known_product(Workspace& workspace, std::span<const Value> left,
                                 std::span<const Value> right, int rows, int columns);

}  // namespace mcpi::model
