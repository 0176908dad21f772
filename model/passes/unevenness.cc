#include "model/passes/unevenness.h"

#include <algorithm>
#include <array>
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

// Whether neighbouring whole numbers, among millions, can give quite different values.
bool tells_neighbours_apart(Op op) {
  constexpr std::array kFine = {Op::kFloor, Op::kEqual, Op::kNotEqual, Op::kIndex,
                                Op::kPow,   Op::kSin,   Op::kCos,      Op::kTan};
  return std::ranges::count(kFine, op) > 0;
}

// Its nodes are the registers, and then the tables.
Flow flow_of_values(const Program& program) {
  Flow flow(program.registers.size() + program.tables.size());
  for (const Instruction& step : program.code) {
    const int table = table_node(program, step.n);
    flow.link_operands_to(step, step.op == Op::kStore ? table : step.out);
    if (step.op == Op::kLoad) flow.link(table, step.out);
  }
  return flow;
}

}  // namespace

std::vector<double> unevenness(const Program& program, std::span<const double> values) {
  std::vector<double> by_result(program.results.size());
  if (std::ranges::count(program.code, Op::kDrawInteger, &Instruction::op) == 0) return by_result;

  const std::vector<ValueRange> counts = draw_operand_ranges(program, values);
  Flow from_draws = flow_of_values(program);
  Flow from_digits = from_draws;
  double worst = 0;
  for (std::size_t at = 0; at < program.code.size(); ++at) {
    const double share = program.code[at].op == Op::kDrawInteger ? misplaced_share(counts[at]) : 0;
    if (share > 0) from_draws.start_at(program.code[at].out);
    worst = std::max(worst, share);
  }
  const std::vector<bool> wide = from_draws.reached();
  for (const Instruction& step : program.code) {
    if (tells_neighbours_apart(step.op) && wide[step.op == Op::kPow ? step.b : step.out])
      from_digits.start_at(step.out);
  }
  const std::vector<bool> biased = from_digits.reached();
  std::ranges::transform(program.results, by_result.begin(), [&](const Result& result) {
    return biased[result_node(program, result)] ? worst : 0;
  });
  return by_result;
}

}  // namespace mcpi::model
