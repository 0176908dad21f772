// A program with its values, and all that can be worked out from them before a run.
#pragma once

#include <span>
#include <vector>

#include "core/distributions/draw_table.h"
#include "cpu/model/row_layout.h"
#include "model/ir/program.h"

namespace mcpi::cpu {

struct BoundProgram {
  model::Program program;
  std::span<const double> values;  // They take megabytes, so they stay where they are.
  RowLayout layout;
  std::vector<u32> draw_tables;  // See FixedDraws::tabulate.

  // Where the table of a draw starts in those, or 0 if it must be inverted word by word.
  u32 table_start(const model::Instruction& draw) const {
    if (draw_tables.empty()) return 0;
    const u32 start = draw_tables[draw.out];
    return draw_table(&draw_tables[start]).kind == kBlankTable ? 0 : start;
  }
};

BoundProgram bind_values(model::Program program, std::span<const double> values);

}  // namespace mcpi::cpu
