// The steps from a Draft to a Program, in their order.
#pragma once

#include <vector>

#include "model/ir/builder.h"
#include "model/ir/rehearsal.h"
#include "model/model.h"

namespace mcpi::model {

// Gives each register its type and each result its flags, and checks what needs a rehearsal.
Rehearsal assign_types(Draft& draft, Workspace& workspace);

// Drops what no result depends on, apart from kNext, counts the cost of the rest, and renumbers it.
void prune(Program& program, const Rehearsal& rehearsal, std::vector<Variable>& variables);

}  // namespace mcpi::model
