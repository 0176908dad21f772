#include "gpu/model/outputs.h"

namespace mcpi::gpu {

std::vector<const model::Result*> outputs_of(const ModelProblem& problem) {
  std::vector<const model::Result*> outputs;
  outputs.reserve(problem.sums() + problem.pairs.size());
  for (const model::Result& result : problem.model.program.results) outputs.push_back(&result);
  for (const auto [x, y] : problem.pairs) outputs.insert(outputs.end(), {outputs[x], outputs[y]});
  return outputs;
}

WideLayout lay_out_wide(const ModelProblem& problem) {
  const std::vector<model::Table>& tables = problem.model.program.tables;
  WideLayout layout;
  std::vector<int> starts;
  for (const model::Table& table : tables) {
    starts.push_back(table.writable ? layout.cells : table.offset);
    if (table.writable) layout.cells += table.size;
  }
  for (const model::Result* output : outputs_of(problem)) {
    if (output->table < 0) {
      const auto [cell, is_new] = layout.register_cells.try_emplace(output->value, layout.cells);
      if (is_new) ++layout.cells;
      layout.places.push_back(cell->second);
    } else {
      const int place = starts[output->table] + output->cell;
      layout.places.push_back(tables[output->table].writable ? place : ~place);
    }
  }
  return layout;
}

}  // namespace mcpi::gpu
