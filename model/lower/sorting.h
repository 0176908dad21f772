// Sorting with no branches.
#pragma once

#include "model/lower/array.h"

namespace mcpi::model {

// Rising. A NaN anywhere makes every cell NaN.
Array sorted(Builder& builder, const Array& vector);

}  // namespace mcpi::model
