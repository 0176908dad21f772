// The steps from a draft to a checked program, in their order.
#pragma once

#include "model/ir/rehearsal.h"

namespace mcpi::model {

// Gives each register its type and each result its flags, and checks what needs a rehearsal.
Rehearsal assign_types(Program& program, Workspace& workspace);

// Drops what no result depends on, apart from kNext, counts the cost of the rest, and renumbers it.
void prune(Program& program, const Rehearsal& rehearsal);

}  // namespace mcpi::model
