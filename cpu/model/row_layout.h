// Where a batch keeps a program's varying numbers.
#pragma once

#include <vector>

#include "model/ir/program.h"

namespace mcpi::cpu {

inline constexpr int kNoRow = -1;

// A row holds one number for each sample. Registers that are never live together share a row, so that a
// long program still works within the first-level cache.
struct RowLayout {
  int rows = 0;
  std::vector<int> register_row;  // kNoRow for a uniform register.
  std::vector<int> table_row;     // The row of a table's first cell; kNoRow unless it is writable.
  std::vector<int> partner;       // From match_loops.

  // By instruction: whether it is the last use of a varying number that it copies or stores. Two rows may
  // then trade places instead.
  std::vector<bool> moves;
};

RowLayout lay_out(const model::Program& program);

}  // namespace mcpi::cpu
