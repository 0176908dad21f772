// A program with its values, and all that can be worked out from them before a run.
#pragma once

#include <map>
#include <span>
#include <vector>

#include "core/portable.h"
#include "cpu/model/row_layout.h"
#include "model/ir/program.h"

namespace mcpi::cpu {

struct BoundProgram {
  model::Program program;
  std::span<const double> values;  // They take megabytes, so they stay where they are.
  RowLayout layout;

  // By the index of the mean in `values`. A mean that has no table is inverted draw by draw.
  std::map<int, std::vector<u32>> poisson_tables;
};

BoundProgram bind_values(model::Program program, std::span<const double> values);

}  // namespace mcpi::cpu
