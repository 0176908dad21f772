// What a model's kernel summarizes of each sample, and where a wide one finds it.
#pragma once

#include <map>
#include <vector>

#include "engine/backend.h"

namespace mcpi::gpu {

// Each result, and then the two results of each pair. They point into the problem.
std::vector<const model::Result*> outputs_of(const ModelProblem& problem);

// A sample's cells in memory: those of its writable tables in turn, and then one for each register that is a
// result.
struct WideLayout {
  std::vector<int> places;  // As `ModelLaunch::places`.
  std::map<model::Register, int> register_cells;
  int cells = 0;
};

WideLayout lay_out_wide(const ModelProblem& problem);

}  // namespace mcpi::gpu
