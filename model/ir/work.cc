#include "model/ir/work.h"

namespace mcpi::model {
namespace {

template <class Weight>
std::int64_t sum_over_sample(const Program& program, Weight weight) {
  std::int64_t sum = 0;
  std::vector<std::int64_t> passes = {1};  // For each open loop.
  for (const Instruction& step : program.code) {
    sum += passes.back() * weight(step);
    if (step.op == Op::kLoop) passes.push_back(step.passes);
    if (step.op == Op::kEnd) passes.pop_back();
  }
  return sum;
}

}  // namespace

std::int64_t dimension_of(const Program& program) {
  return sum_over_sample(program, [](const Instruction& step) { return step.op == Op::kNext ? 1 : 0; });
}

std::int64_t cost_of(const Program& program) {
  return sum_over_sample(program, [&](const Instruction& step) {
    const bool may_fill_table = step.op == Op::kStore && program.registers[step.a] == Type::kVarying;
    return info(step.op).price.limit + (may_fill_table ? program.tables[step.n].size / 8 : 0);
  });
}

}  // namespace mcpi::model
