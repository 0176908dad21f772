// The factor that turns independent normal draws into correlated ones.
#pragma once

#include "model/ir/workspace.h"
#include "model/lower/array.h"

namespace mcpi::model {

// The lower triangular L with L L' = matrix, which must be known, symmetric and positive semidefinite.
Array cholesky(Workspace& workspace, const Array& matrix);

}  // namespace mcpi::model
