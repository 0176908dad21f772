// The passes that only save time. Each gives a draft, or nothing if it finds nothing to do.
#pragma once

#include <cstddef>
#include <optional>

#include "core/precision.h"
#include "model/ir/program.h"
#include "model/ir/workspace.h"

namespace mcpi::model {

// A quickened model has its own copy of the values, which is kept too small to count against a server's
// memory.
inline constexpr std::size_t kMostQuickenedValues = 1 << 14;

// Divides once for a product of quotients, if the ranges prove that no part of it can overflow or vanish.
std::optional<Program> merge_divisions(const Program& program, Precision precision, Workspace& workspace);

// Writes out short loops. Their uniform numbers become literals, and their tables' cells registers.
std::optional<Program> unroll(const Program& program, Workspace& workspace);

// Looks up what is slow to work out from a loop's counter alone.
std::optional<Program> tabulate_passes(const Program& program, Workspace& workspace);

}  // namespace mcpi::model
