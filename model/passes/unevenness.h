// How far wide integer draws are from uniform. One coordinate has 2^32 cells to share among all the integers.
#pragma once

#include <span>
#include <vector>

#include "model/ir/program.h"

namespace mcpi::model {

// By result: the most probability that a draw behind it puts on the wrong integers. That falls on their near
// neighbours, so it counts only if the result can tell those apart. Draws among a million or fewer count as
// even.
std::vector<double> unevenness(const Program& program, std::span<const double> values);

}  // namespace mcpi::model
