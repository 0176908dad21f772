#include "model/passes/ranges.h"

#include <algorithm>
#include <cmath>

#include "model/ir/arithmetic.h"

namespace mcpi::model {
namespace {

constexpr ValueRange kAnyValue;
constexpr ValueRange kNotNegative = {.low = 0};

ValueRange hull(ValueRange a, ValueRange b) { return {std::fmin(a.low, b.low), std::fmax(a.high, b.high)}; }

// Right where the operation is monotonic in each operand.
ValueRange at_corners(Op op, ValueRange a, ValueRange b) {
  ValueRange range = {kAnyValue.high, kAnyValue.low};
  for (const double x : {a.low, a.high}) {
    for (const double y : {b.low, b.high}) {
      const double corner = op == Op::kMultiply && (x == 0 || y == 0) ? 0 : calculate(op, x, y);
      if (std::isnan(corner)) return kAnyValue;
      range = hull(range, {corner, corner});
    }
  }
  return range;
}

ValueRange sizes(ValueRange a) { return {std::max({a.low, -a.high, 0.0}), std::max(-a.low, a.high)}; }

ValueRange arithmetic_range(const Instruction& instruction, ValueRange a, ValueRange b, ValueRange c) {
  const Op op = instruction.op;
  switch (op) {
    case Op::kMultiply:
      return instruction.a == instruction.b ? at_corners(op, sizes(a), sizes(a)) : at_corners(op, a, b);
    case Op::kDivide: return b.low > 0 || b.high < 0 ? at_corners(op, a, b) : kAnyValue;
    case Op::kPow: return a.low > 0 || (a.low == 0 && b.low > 0) ? at_corners(op, a, b) : kAnyValue;
    case Op::kAbs:
    case Op::kCosh:
    case Op::kHypot: return at_corners(op, sizes(a), sizes(b));
    case Op::kLess:
    case Op::kLessEqual:
    case Op::kEqual:
    case Op::kNotEqual: return {0, 1};
    case Op::kSelect: return hull(b, c);
    case Op::kSin:
    case Op::kCos: return {-1, 1};
    case Op::kTan:
    case Op::kAtan2:
    case Op::kLgamma:
    case Op::kTgamma: return kAnyValue;
    default: return at_corners(op, a, b);
  }
}

// Runs the program once. Uniform registers hold single numbers, so loops run as they do in a sample.
class RangeMachine {
 public:
  RangeMachine(const Program& program, std::span<const double> values)
      : program_(program), values_(values), registers_(program.registers.size()) {
    for (const Table& table : program.tables) tables_.push_back(first_range(table));
  }

  std::vector<ValueRange> run() {
    const std::vector<int> partner = match_loops(program_.code);
    for (std::size_t at = 0; at < program_.code.size(); ++at) {
      const Instruction& step = program_.code[at];
      if (step.op == Op::kLoop) {
        registers_[step.out] = read(step.a);
        if (read(step.b).low < read(step.a).low) at = partner[at];
      } else if (step.op == Op::kEnd) {
        const Instruction& loop = program_.code[partner[at]];
        const double next = read(loop.out).low + 1;
        if (next > read(loop.b).low) continue;
        registers_[loop.out] = {next, next};
        at = partner[at];
      } else if (step.op == Op::kStore) {
        tables_[step.n] = hull(tables_[step.n], read(step.b));
      } else if (step.op != Op::kNext) {
        registers_[step.out] = range_of(step);
      }
    }
    std::vector<ValueRange> ranges;
    ranges.reserve(program_.results.size());
    for (const Result& result : program_.results) ranges.push_back(read(result.value));
    return ranges;
  }

 private:
  ValueRange read(Register r) const { return r == kNoRegister ? ValueRange{0, 0} : registers_[r]; }

  ValueRange first_range(const Table& table) const {
    ValueRange range = {kAnyValue.high, kAnyValue.low};
    if (table.writable) return range;
    for (const double value : values_.subspan(table.offset, table.size)) range = hull(range, {value, value});
    return range;
  }

  ValueRange range_of(const Instruction& step) const {
    const ValueRange a = read(step.a);
    if (program_.registers[step.out] != Type::kVarying && is_arithmetic(step.op)) {
      const double value = calculate(step.op, a.low, read(step.b).low, read(step.c).low);
      return {value, value};
    }
    switch (step.op) {
      case Op::kLiteral: return {step.number, step.number};
      case Op::kValue: return {values_[step.n], values_[step.n]};
      case Op::kLoad: return cell_range(step);
      case Op::kIndex: return {0, step.n - 1.0};
      case Op::kDrawUniform:
      case Op::kDrawComplement: return {0, 1};
      case Op::kDrawInteger: return at_corners(Op::kFloor, hull(a, {0, 0}), {});
      case Op::kDrawNormal: return kAnyValue;
      case Op::kDrawExponential:
      case Op::kDrawPoisson:
      case Op::kDrawFixedPoisson: return kNotNegative;
      default: return arithmetic_range(step, a, read(step.b), read(step.c));
    }
  }

  ValueRange cell_range(const Instruction& load) const {
    const Table& table = program_.tables[load.n];
    if (table.writable || program_.registers[load.a] == Type::kVarying) return tables_[load.n];
    const double value = values_[table.offset + static_cast<int>(read(load.a).low)];
    return {value, value};
  }

  const Program& program_;
  std::span<const double> values_;
  std::vector<ValueRange> registers_;
  std::vector<ValueRange> tables_;  // Of all the cells together.
};

}  // namespace

std::vector<ValueRange> result_ranges(const Program& program, std::span<const double> values) {
  return RangeMachine(program, values).run();
}

}  // namespace mcpi::model
