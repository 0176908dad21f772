#include "model/derive/dependences.h"

#include <utility>

#include "model/ir/flow.h"
#include "model/passes/passes.h"

namespace mcpi::model {

Dependences::Dependences(const Program& program, Workspace& workspace, On on)
    : program_(program), workspace_(workspace), on_(on), nodes_(program.registers.size()) {
  for (const Table& table : program.tables) {
    Dependence& own = nodes_.emplace_back();
    for (int cell = 0; !table.writable && cell < table.size; ++cell)
      own = own | of_value(table.offset + cell);
  }
  while (spread()) workspace.spend(program.code.size() / 4);
  // Stairs can be told only once all that is diffuse is known.
  for (Dependence& each : nodes_) each.stairs = 0;
  while (spread()) workspace.spend(program.code.size() / 4);
}

Dependence Dependences::of_value(int position) const {
  return on_ == On::kParams ? workspace_.trace().dependence(workspace_.value_at(position)) : Dependence();
}

// Once through the code. Gives whether anything changed, as it may until each loop has carried all it can.
bool Dependences::spread() {
  bool changed = false;
  const auto add = [&](int node, Dependence more) {
    const Dependence before = std::exchange(nodes_[node], nodes_[node] | more);
    changed = changed || before != nodes_[node];
  };
  Dependence coordinate{.is_drawn = true, .is_diffuse = true};
  for (const Instruction& step : program_.code) {
    const Dependence a = step.op == Op::kDrawFixedPoisson ? of_value(step.n) : read(step.a);
    switch (info(step.op).form) {
      case Form::kValue: add(step.out, of_value(step.n)); break;
      case Form::kLoad: add(step.out, nodes_[table_node(program_, step.n)] | a.stepped()); break;
      case Form::kStore: add(table_node(program_, step.n), read(step.b) | a.stepped()); break;
      case Form::kNext:
        coordinate.moves = coordinate.slides = on_ == On::kDraws ? bit_of(step.input) : 0;
        break;
      case Form::kDraw:
        add(step.out, dependence_of(step.op, step.seam, {a | coordinate, read(step.b), read(step.c)}));
        break;
      case Form::kIndex:
      case Form::kArithmetic:
        add(step.out, dependence_of(step.op, step.seam, {a, read(step.b), read(step.c)}));
        break;
      case Form::kLiteral:
      case Form::kLoop:
      case Form::kEnd:
      case Form::kLeave: break;
    }
  }
  return changed;
}

Dependence Dependences::of(const Result& result) const {
  if (result.table < 0 || program_.tables[result.table].writable)
    return nodes_[result_node(program_, result)];
  return of_value(program_.tables[result.table].offset + result.cell);
}

std::vector<bool> Dependences::between(u64 inputs, u64 Dependence::* way,
                                       std::span<const Result> results) const {
  std::vector<bool> marks = find_needed(program_, results);
  for (std::size_t node = 0; node < marks.size(); ++node)
    marks[node] = marks[node] && (nodes_[node].*way & inputs) != 0;
  return marks;
}

}  // namespace mcpi::model
