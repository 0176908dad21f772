#include "model/passes/unevenness.h"

#include <algorithm>
#include <cmath>

#include "model/ir/flow.h"
#include "model/passes/ranges.h"

namespace mcpi::model {
namespace {

constexpr double kCells = 0x1p32;
constexpr double kMostEvenIntegers = 0x1p20;

// The cells that are left over give that many integers one cell too many. A count that varies may leave any
// number.
double misplaced_share(ValueRange count) {
  if (count.high <= kMostEvenIntegers) return 0;
  if (count.low != count.high) return std::min(count.high / kCells / 4, 1.0);
  const double spare = std::fmod(kCells, count.high);
  return spare / kCells * (1 - spare / count.high);
}

}  // namespace

std::vector<double> unevenness(const Program& program, std::span<const double> values) {
  std::vector<double> by_result(program.results.size());
  if (std::ranges::count(program.code, Op::kDrawInteger, &Instruction::op) == 0) return by_result;

  const std::vector<ValueRange> counts = draw_operand_ranges(program, values);
  const auto table_node = [&](const Instruction& step) {
    return static_cast<int>(program.registers.size()) + step.n;
  };
  Flow flow(program.registers.size() + program.tables.size());
  double worst = 0;
  for (std::size_t at = 0; at < program.code.size(); ++at) {
    const Instruction& step = program.code[at];
    flow.link_operands_to(step, step.op == Op::kStore ? table_node(step) : step.out);
    if (step.op == Op::kLoad) flow.link(table_node(step), step.out);
    const double share = step.op == Op::kDrawInteger ? misplaced_share(counts[at]) : 0;
    if (share > 0) flow.start_at(step.out);
    worst = std::max(worst, share);
  }
  const std::vector<bool> reached = flow.reached();
  std::ranges::transform(program.results, by_result.begin(),
                         [&](const Result& result) { return reached[result.value] ? worst : 0; });
  return by_result;
}

}  // namespace mcpi::model
