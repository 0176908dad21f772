#include "model/eval/gradient.h"

#include <cmath>

#include "model/ir/arithmetic.h"
#include "model/ir/walk.h"

namespace mcpi::model {

Tape::Tape(const Model& model)
    : model_(model), partner_(match_loops(model.program.code)), registers_(model.program.registers.size()) {
  for (const Table& table : model.program.tables) tables_.emplace_back(table.writable ? table.size : 0);
}

void Tape::run(std::span<const u32> words) {
  nodes_.assign(model_.program.dimension, {{kFixed, kFixed, kFixed}, {}});
  coordinate_ = -1;
  walk(
      model_.program.code, partner_, [&](int at) { follow(model_.program.code[at], words); },
      [this](Register id) { return read(id).value; },
      [this](Register counter, double number) { registers_[counter] = {number}; });
}

Tape::Number Tape::cell(int table, double index) const {
  if (std::isnan(index)) return {index};
  const Table& own = model_.program.tables[table];
  const auto offset = static_cast<std::size_t>(index);
  return own.writable ? tables_[table][offset] : Number{model_.values[own.offset + offset]};
}

Tape::Number Tape::calculate(const Instruction& step) {
  const Number a = read(step.a);
  const Number b = read(step.b);
  const Number c = read(step.c);
  if (step.op == Op::kCopy) return a;
  const double value = info(step.op).value(a.value, b.value, c.value);
  if (a.node == kFixed && b.node == kFixed && c.node == kFixed) return {value};
  nodes_.push_back({{a.node, b.node, c.node}, info(step.op).slopes(a.value, b.value, c.value, value)});
  return {value, static_cast<int>(nodes_.size()) - 1};
}

void Tape::follow(const Instruction& step, std::span<const u32> words) {
  const double a = step.op == Op::kDrawFixedPoisson ? model_.values[step.n] : read(step.a).value;
  switch (info(step.op).form) {
    case Form::kLiteral: registers_[step.out] = {step.number}; break;
    case Form::kValue: registers_[step.out] = {model_.values[step.n]}; break;
    case Form::kLoad: registers_[step.out] = cell(step.n, a); break;
    case Form::kStore:
      if (!std::isnan(a)) tables_[step.n][static_cast<std::size_t>(a)] = read(step.b);
      break;
    case Form::kIndex: registers_[step.out] = {checked_index(a, step.n)}; break;
    case Form::kNext: ++coordinate_; break;
    case Form::kDraw:
      registers_[step.out] = {info(step.op).quantile(a, read(step.b).value, words[coordinate_]),
                              step.op == Op::kDrawNormal ? coordinate_ : kFixed};
      break;
    case Form::kArithmetic: registers_[step.out] = calculate(step); break;
    case Form::kLoop:
    case Form::kEnd:
    case Form::kLeave: break;
  }
}

// Zeros are skipped, so that an infinite slope where nothing depends on it stays there.
std::vector<double> Tape::gradient(const Result& result) const {
  const int last = (result.table < 0 ? read(result.value) : cell(result.table, result.cell)).node;
  std::vector<double> slopes(std::max(last + 1, model_.program.dimension));
  if (last != kFixed) slopes[last] = 1;
  for (int at = last; at >= model_.program.dimension; --at) {
    const Node& node = nodes_[at];
    for (std::size_t i = 0; slopes[at] != 0 && i < node.sources.size(); ++i) {
      const double slope = node.slopes[i];
      if (node.sources[i] != kFixed && slope != 0 && std::isfinite(slope))
        slopes[node.sources[i]] += slopes[at] * slope;
    }
  }
  slopes.resize(model_.program.dimension);
  return slopes;
}

}  // namespace mcpi::model
