#include "model/ir/work.h"

namespace mcpi::model {
namespace {

template <class Weight>
std::int64_t sum_over_sample(const Program& program, Passes counted, Weight weight) {
  struct Loop {
    double passes = 1;
    double share = 1;  // Of those passes, which the loops around it may cut short too.
  };
  double sum = 0;
  std::vector<Loop> open = {{}};
  for (const Instruction& step : program.code) {
    sum += open.back().passes * open.back().share * weight(step);
    if (step.op == Op::kLoop) open.push_back({static_cast<double>(step.passes), open.back().share});
    if (step.op == Op::kLeave) open.back().share *= counted_share(*(&step - 1), counted);
    if (step.op == Op::kEnd) open.pop_back();
  }
  return static_cast<std::int64_t>(sum);
}

}  // namespace

// A limit is set well above what is usual. This sets tiles, so a released guess must never change.
double counted_share(const Instruction& loop, Passes counted) {
  constexpr double kFewPasses = 32;
  if (counted == Passes::kAll || loop.n <= kFewPasses) return 1;
  return std::max(kFewPasses / loop.n, 1.0 / 16);
}

std::int64_t dimension_of(const Program& program) {
  return sum_over_sample(program, Passes::kAll,
                         [](const Instruction& step) { return step.op == Op::kNext ? 1 : 0; });
}

std::int64_t cost_of(const Program& program, Passes counted) {
  return sum_over_sample(program, counted, [&](const Instruction& step) {
    const bool may_fill_table = step.op == Op::kStore && program.registers[step.a] == Type::kVarying;
    return info(step.op).price.limit + (may_fill_table ? program.tables[step.n].size / 8 : 0);
  });
}

}  // namespace mcpi::model
