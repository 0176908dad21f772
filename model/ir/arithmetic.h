// What the arithmetic operations mean, in double precision.
#pragma once

#include <limits>

#include "model/ir/program.h"

namespace mcpi::model {

inline constexpr double kNan = std::numeric_limits<double>::quiet_NaN();

// For an operation that is_arithmetic. Operands that it does not use are ignored.
double calculate(Op op, double a, double b = 0, double c = 0);

// What kIndex gives for a table of `size` cells.
double checked_index(double index, int size);

}  // namespace mcpi::model
