// Checks a model's statements and lowers them to instructions.
#pragma once

#include <vector>

#include "model/ir/builder.h"
#include "model/lower/inputs.h"
#include "model/model.h"
#include "model/syntax/tree.h"

namespace mcpi::model {

// Adds the `over` variables to `variables`.
Draft lower(const Syntax& syntax, const Inputs& inputs, Workspace& workspace,
            std::vector<Variable>& variables);

}  // namespace mcpi::model
