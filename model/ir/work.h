// How much a sample costs, where instructions differ in weight.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "core/portable.h"
#include "model/ir/program.h"

namespace mcpi::model {

// Program::dimension and Program::cost, from the code and its loops' passes.
std::int64_t dimension_of(const Program& program);
std::int64_t cost_of(const Program& program);

// The sum of weight(instruction) over all that a sample runs. Loops with changing bounds count in full.
template <class Weight>
u64 total_work(const Program& program, Weight weight) {
  u64 work = 0;
  std::vector<u64> passes = {1};  // At most, for each open loop.
  for (const Instruction& step : program.code) {
    if (step.op == Op::kLoop) passes.push_back(std::min<u64>(passes.back() * step.n, program.cost));
    if (step.op == Op::kEnd) passes.pop_back();
    work += passes.back() * weight(step);
  }
  return work;
}

}  // namespace mcpi::model
