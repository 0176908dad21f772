// The factor that turns independent normal draws into correlated ones.
#pragma once

#include "model/array.h"
#include "model/workspace.h"

namespace mcpi::model {

// The lower triangular L with L L' = matrix, which must be known, symmetric and positive semidefinite.
Array cholesky(Workspace& workspace, const Array& matrix);

}  // namespace mcpi::model
