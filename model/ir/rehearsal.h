// Runs a program's loops and index arithmetic, which are the same in every sample, and nothing else. That
// checks triangular loops and their indices exactly, where reasoning about ranges would refuse some that are
// right.
#pragma once

#include <optional>
#include <vector>

#include "model/ir/program.h"
#include "model/ir/workspace.h"

namespace mcpi::model {

void check_loop_bound(const Workspace& workspace, double bound);

// Works out the `wanted` registers, which must include all that they are made from. Refuses a wrong index or
// loop bound among them, and a program beyond the limits on dimension and cost.
struct Rehearsal {
  Rehearsal(const Program& program, const std::vector<bool>& wanted, Workspace& workspace);

  // By register.
  std::vector<bool> fits_integer;               // Whether all its values were whole numbers within 32 bits.
  std::vector<int> passes;                      // Of the loop that it counts, over a whole sample.
  std::vector<int> most_passes;                 // The same, each time that the loop is reached.
  std::vector<std::optional<int>> coordinates;  // That each of its passes takes, if all take the same.
};

}  // namespace mcpi::model
