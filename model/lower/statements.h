// Checks a model's statements and lowers them to instructions.
#pragma once

#include "model/ir/program.h"
#include "model/ir/workspace.h"
#include "model/lower/inputs.h"
#include "model/syntax/tree.h"

namespace mcpi::model {

// Gives a draft, as Builder::finish does.
Program lower(const Syntax& syntax, const Inputs& inputs, Workspace& workspace);

}  // namespace mcpi::model
