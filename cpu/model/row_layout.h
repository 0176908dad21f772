// Where a batch keeps a program's varying numbers.
#pragma once

#include <cstdint>
#include <vector>

#include "model/ir/program.h"

namespace mcpi::cpu {

inline constexpr int kNoRow = -1;

// How an instruction spares the copying of a row.
enum class Shortcut : std::uint8_t {
  kNone,
  kMove,  // It is the last use of a number that it copies or stores, so two rows trade places.
  kView,  // It loads a cell that does not change while its `out` lives, so `out` is the cell's own row.
};

struct RowRange {
  int first = 0;
  int count = 0;
};

// A loop that samples may leave.
struct LeavableLoop {
  // Those that it uses and that outlast a pass. None takes part in a kMove there, which would lose the lanes
  // of the samples that have left.
  std::vector<RowRange> rows;
  double pass_work = 0;  // For one sample, in simple instructions.
};

// A row holds one number for each sample. Registers that are never live together share a row, so that a
// long program still works within the first-level cache.
struct RowLayout {
  int rows = 0;
  int busy_rows = 0;              // Those of a loop that does nearly all of the work, or else all.
  int views = 0;                  // More rows after those, which have no memory of their own.
  std::vector<int> register_row;  // kNoRow for a uniform register.
  std::vector<int> last_use;      // By register: the last instruction that may need it.
  std::vector<int> table_row;     // The row of a table's first cell; kNoRow unless it is writable.

  // By instruction.
  std::vector<int> partner;  // From match_loops.
  std::vector<Shortcut> shortcuts;
  std::vector<int> leavable;  // Of a kLoop that a kLeave follows, its place in `loops`. Otherwise -1.

  std::vector<LeavableLoop> loops;
};

RowLayout lay_out(const model::Program& program);

}  // namespace mcpi::cpu
