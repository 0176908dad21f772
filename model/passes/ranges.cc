#include "model/passes/ranges.h"

#include "model/ir/arithmetic.h"
#include "model/ir/walk.h"

namespace mcpi::model {
namespace {

ValueRange just(double value) { return {value, value}; }

// Runs the program once. Uniform registers hold single numbers, so loops run as they do in a sample.
class RangeMachine {
 public:
  RangeMachine(const Program& program, std::span<const double> values)
      : program_(program),
        values_(values),
        registers_(program.registers.size()),
        all_passes_(program.registers.size(), kNoValue),
        draw_operands_(program.code.size(), kNoValue) {
    for (const Table& table : program.tables) tables_.push_back(first_range(table));
    walk(
        program_.code, match_loops(program_.code), [this](int at) { follow(at); },
        [this](Register id) { return read(id).low; },
        [this](Register counter, double number) { set(counter, just(number)); });
  }

  std::vector<ValueRange> results() const {
    std::vector<ValueRange> ranges;
    ranges.reserve(program_.results.size());
    for (const Result& result : program_.results) ranges.push_back(result_range(result));
    return ranges;
  }

  const std::vector<ValueRange>& all_passes() const { return all_passes_; }
  const std::vector<ValueRange>& draw_operands() const { return draw_operands_; }

 private:
  ValueRange read(Register r) const { return r == kNoRegister ? just(0) : registers_[r]; }

  void set(Register r, ValueRange range) {
    registers_[r] = range;
    all_passes_[r] = hull(all_passes_[r], range);
  }

  ValueRange result_range(const Result& result) const {
    if (result.table < 0) return read(result.value);
    const Table& table = program_.tables[result.table];
    return table.writable ? tables_[result.table] : just(values_[table.offset + result.cell]);
  }

  ValueRange first_range(const Table& table) const {
    ValueRange range = kNoValue;
    if (table.writable) return range;
    for (const double value : values_.subspan(table.offset, table.size)) range = hull(range, just(value));
    return range;
  }

  bool varies(Register id) const { return program_.registers[id] == Type::kVarying; }

  void follow(int at) {
    const Instruction& step = program_.code[at];
    switch (info(step.op).form) {
      case Form::kDraw: draw_operands_[at] = hull(draw_operands_[at], read(step.a)); [[fallthrough]];
      case Form::kLiteral:
      case Form::kValue:
      case Form::kArithmetic: set(step.out, range_of(step)); break;
      case Form::kLoad: set(step.out, cell_range(step)); break;
      case Form::kStore: tables_[step.n] = hull(tables_[step.n], read(step.b)); break;
      case Form::kIndex: set(step.out, index_range(step)); break;
      case Form::kLoop:
      case Form::kEnd:
      case Form::kLeave:
      case Form::kNext: break;
    }
  }

  ValueRange range_of(const Instruction& step) const {
    const Operation& operation = info(step.op);
    if (varies(step.out) && operation.range != nullptr)
      return operation.range(operation.value, {read(step.a), read(step.b), read(step.c), step.b == step.a});
    return just(plain_value(step, values_, [this](Register id) { return read(id).low; }));
  }

  ValueRange index_range(const Instruction& step) const {
    return varies(step.out) ? ValueRange{0, step.n - 1.0} : just(read(step.a).low - 1);
  }

  ValueRange cell_range(const Instruction& load) const {
    const Table& table = program_.tables[load.n];
    if (table.writable || varies(load.a)) return tables_[load.n];
    return just(values_[table.offset + static_cast<int>(read(load.a).low)]);
  }

  const Program& program_;
  std::span<const double> values_;
  std::vector<ValueRange> registers_;
  std::vector<ValueRange> all_passes_;
  std::vector<ValueRange> draw_operands_;
  std::vector<ValueRange> tables_;  // Of all the cells together.
};

}  // namespace

std::vector<ValueRange> result_ranges(const Program& program, std::span<const double> values) {
  return RangeMachine(program, values).results();
}

std::vector<ValueRange> register_ranges(const Program& program, std::span<const double> values) {
  return RangeMachine(program, values).all_passes();
}

std::vector<ValueRange> draw_operand_ranges(const Program& program, std::span<const double> values) {
  return RangeMachine(program, values).draw_operands();
}

}  // namespace mcpi::model
