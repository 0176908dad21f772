// Sobol' indices, from two sets of draws and a twin for each input that takes it alone from the second.
#pragma once

#include "model/ir/program.h"
#include "model/ir/workspace.h"

namespace mcpi::model {

// Adds both indices' reports, for each result and input. Types are still to be assigned.
Program measure_sensitivity(const Program& program, Workspace& workspace);

}  // namespace mcpi::model
