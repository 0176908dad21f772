#include "model/eval/machine.h"

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "core/distributions.h"
#include "model/ir/arithmetic.h"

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
  run_block(0);
}

// Gives the position of the kEnd that it stops at.
std::size_t Machine::run_block(std::size_t at) {
  const std::vector<Instruction>& code = program_.code;
  for (; at < code.size() && code[at].op != Op::kEnd; ++at) {
    const Instruction& step = code[at];
    switch (step.op) {
      case Op::kLoop: at = run_loop(at); break;
      case Op::kNext: ++coordinate_; break;
      case Op::kStore: store(step); break;
      case Op::kLoad: registers_[step.out] = load(step); break;
      case Op::kLiteral: registers_[step.out] = {step.number}; break;
      case Op::kValue: registers_[step.out] = {values_[step.n]}; break;
      default: registers_[step.out] = compute(step);
    }
    if (precision_ == Precision::kSingle && step.out != kNoRegister) round_to_single(step.out);
  }
  return at;
}

std::size_t Machine::run_loop(std::size_t at) {
  const std::vector<Instruction>& code = program_.code;
  const Instruction& loop = code[at];
  std::size_t end = at;
  for (int i = static_cast<int>(value(loop.a)); i <= value(loop.b); ++i) {
    registers_[loop.out] = {static_cast<double>(i)};
    end = run_block(at + 1);
  }
  for (int open = end == at ? 1 : 0; open > 0;) {
    ++end;
    open += static_cast<int>(code[end].op == Op::kLoop) - static_cast<int>(code[end].op == Op::kEnd);
  }
  return end;
}

void Machine::round_to_single(Register id) {
  const Type type = program_.registers[id];
  double& number = registers_[id].value;
  if (type == Type::kUniform || type == Type::kVarying) number = static_cast<float>(number);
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
  const Table& table = program_.tables[step.n];
  const auto offset = static_cast<std::size_t>(index.value);
  return table.writable ? tables_[step.n].at(offset) : Number{values_[table.offset + offset]};
}

double Machine::draw(const Instruction& step) const {
  const u32 word = words_[coordinate_];
  switch (step.op) {
    case Op::kDrawComplement: return uniform_complement<double>(word);
    case Op::kDrawNormal: return standard_normal<double>(word);
    case Op::kDrawExponential: return standard_exponential<double>(word);
    case Op::kDrawInteger: return std::floor(value(step.a) * standard_uniform<double>(word));
    case Op::kDrawPoisson: return poisson(value(step.a), word);
    case Op::kDrawFixedPoisson: return poisson(values_[step.n], word);
    default: return standard_uniform<double>(word);
  }
}

Machine::Number Machine::compute(const Instruction& step) {
  double result = 0;
  if (is_draw(step.op)) {
    result = draw(step);
    if (draws_.empty() || draws_.back().coordinate != coordinate_)
      draws_.push_back({&step, coordinate_, result});
  } else if (step.op == Op::kIndex) {
    result = checked_index(value(step.a), step.n);
  } else {
    result = calculate(step.op, value(step.a), value(step.b), value(step.c));
  }
  return {result, std::isfinite(result) ? Fault() : blame(step)};
}

Machine::Fault Machine::blame(const Instruction& step) const {
  const Register chosen = step.op == Op::kSelect && value(step.a) == 0 ? step.c : step.b;
  for (const Register operand : {step.a, chosen}) {
    if (operand != kNoRegister && registers_[operand].fault.step != nullptr) return registers_[operand].fault;
  }
  return {&step, step.op == Op::kDrawFixedPoisson ? values_[step.n] : value(step.a), value(step.b)};
}

}  // namespace mcpi::model
