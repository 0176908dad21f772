#include "model/eval/machine.h"

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "core/distributions/uniform.h"
#include "model/ir/arithmetic.h"
#include "model/ir/walk.h"

namespace mcpi::model {

// Memory starts as NaN, so that a program that reads before it writes fails its tests.
Machine::Machine(const Program& program, std::span<const double> values, std::span<const u32> words,
                 Precision precision)
    : program_(program),
      values_(values),
      words_(words),
      precision_(precision),
      registers_(program.registers.size(), {kNan}) {
  if (std::ssize(words) < program.dimension) throw std::invalid_argument("too few coordinates for the model");
  for (const Table& table : program.tables)
    tables_.emplace_back(table.writable ? table.size : 0, Number{kNan});
  walk(
      program.code, match_loops(program.code), [this](int at) { run(program_.code[at]); },
      [this](Register id) { return value(id); },
      [this](Register counter, double number) { registers_[counter] = {number}; });
}

Machine::Number Machine::result(const Result& result) const {
  return result.table < 0 ? registers_[result.value] : cell(result.table, result.cell);
}

void Machine::run(const Instruction& step) {
  switch (info(step.op).form) {
    case Form::kLiteral: set(step.out, {step.number}); break;
    case Form::kValue: set(step.out, {values_[step.n]}); break;
    case Form::kLoad: set(step.out, load(step)); break;
    case Form::kStore: store(step); break;
    case Form::kIndex: give(step, checked_index(value(step.a), step.n)); break;
    case Form::kNext: ++coordinate_; break;
    case Form::kDraw: give(step, draw(step)); break;
    case Form::kArithmetic:
      give(step, calculate(step.op, value(step.a), value(step.b), value(step.c)));
      break;
    case Form::kLoop:
    case Form::kEnd:
    case Form::kLeave:
      break;  // It makes every pass, so that tests show that back ends lose nothing by leaving.
  }
}

void Machine::set(Register id, Number number) {
  const Type type = program_.registers[id];
  if (precision_ == Precision::kSingle && (type == Type::kUniform || type == Type::kVarying))
    number.value = static_cast<float>(number.value);
  registers_[id] = number;
}

void Machine::give(const Instruction& step, double result) {
  set(step.out, {result, std::isfinite(result) ? Fault() : blame(step)});
}

void Machine::store(const Instruction& step) {
  const Number& index = registers_[step.a];
  if (std::isnan(index.value)) {
    std::ranges::fill(tables_[step.n], index);
  } else {
    tables_[step.n].at(static_cast<std::size_t>(index.value)) = registers_[step.b];
  }
}

Machine::Number Machine::load(const Instruction& step) const {
  const Number& index = registers_[step.a];
  if (std::isnan(index.value)) return index;
  return cell(step.n, static_cast<std::size_t>(index.value));
}

Machine::Number Machine::cell(int n, std::size_t offset) const {
  const Table& table = program_.tables[n];
  if (table.writable) return tables_[n].at(offset);
  return {values_[table.offset + offset]};
}

double Machine::first_operand(const Instruction& step) const {
  return step.op == Op::kDrawFixedPoisson ? values_[step.n] : value(step.a);
}

double Machine::draw(const Instruction& step) {
  const u32 word = step.c == kNoRegister ? words_[coordinate_] : word_at_tail(value(step.c));
  const double result = info(step.op).quantile(first_operand(step), value(step.b), word);
  if (draws_.empty() || draws_.back().coordinate != coordinate_)
    draws_.push_back({&step, coordinate_, result});
  return result;
}

Machine::Fault Machine::blame(const Instruction& step) const {
  // An infinite argument that breaks a rule is better told by the rule than by where it came from.
  if (step.op == Op::kRequire && value(step.b) == 0 && std::isinf(value(step.a)))
    return {&step, value(step.a)};
  const Register chosen = step.op == Op::kSelect && value(step.a) == 0 ? step.c : step.b;
  for (const Register operand : {step.a, chosen}) {
    if (operand != kNoRegister && registers_[operand].fault.step != nullptr) return registers_[operand].fault;
  }
  return {&step, first_operand(step), value(step.b)};
}

}  // namespace mcpi::model
