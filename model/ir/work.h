// How much a sample costs, where instructions differ in weight.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "core/portable.h"
#include "model/ir/program.h"

namespace mcpi::model {

// Which passes count of a loop that may be left: all, for a bound, or a guess at those that are made.
enum class Passes : std::uint8_t { kAll, kLikely };

// Program::dimension and Program::cost, from the code and its loops' passes.
std::int64_t dimension_of(const Program& program);
std::int64_t cost_of(const Program& program, Passes counted = Passes::kAll);

// The share of its passes that count, for the kLoop that a kLeave follows.
double counted_share(const Instruction& loop, Passes counted);

// The sum of weight(instruction) over all that a sample runs. Loops with changing bounds count in full.
template <class Weight>
u64 total_work(const Program& program, const Weight& weight, Passes counted = Passes::kAll) {
  u64 work = 0;
  std::vector<u64> passes = {1};  // At most, for each open loop.
  for (const Instruction& step : program.code) {
    if (step.op == Op::kLoop) passes.push_back(std::min<u64>(passes.back() * step.n, program.cost));
    if (step.op == Op::kLeave)
      passes.back() =
          static_cast<u64>(static_cast<double>(passes.back()) * counted_share(*(&step - 1), counted));
    if (step.op == Op::kEnd) passes.pop_back();
    work += passes.back() * weight(step);
  }
  return work;
}

}  // namespace mcpi::model
