#include <utility>

#include "model/ir/flow.h"
#include "model/ir/rewriter.h"
#include "model/ir/walk.h"
#include "model/passes/passes.h"

namespace mcpi::model {
namespace {

// The nodes of the flow are the registers and then the tables. A loop's node is its counter.
int written_node(const Program& program, const Instruction& step) {
  return step.op == Op::kStore ? table_node(program, step.n) : step.out;
}

Program with_only(const std::vector<bool>& needed, const Program& program, Workspace& workspace) {
  Rewriter rewriter(program, workspace);
  const std::vector<int> partner = match_loops(program.code);
  for (std::size_t at = 0; at < program.code.size(); ++at) {
    const Instruction& step = program.code[at];
    const std::size_t owner = step.op == Op::kEnd ? partner[at] : at - (step.op == Op::kLeave ? 1 : 0);
    if (step.op == Op::kNext || needed[written_node(program, program.code[owner])]) rewriter.keep(step);
  }
  return std::move(rewriter).finish();
}

// Keeps the items whose nodes, from `first_node` on, are needed. Gives each one's new number, or -1.
template <class Item>
std::vector<int> compact(std::vector<Item>& items, const std::vector<bool>& needed, int first_node) {
  std::vector<Item> kept;
  std::vector<int> numbers(items.size(), -1);
  for (std::size_t i = 0; i < items.size(); ++i) {
    if (!needed[first_node + i]) continue;
    numbers[i] = static_cast<int>(kept.size());
    kept.push_back(items[i]);
  }
  items = std::move(kept);
  return numbers;
}

void renumber(int& id, const std::vector<int>& numbers) {
  if (id >= 0) id = numbers[id];
}

Program renumbered(Program program, const std::vector<bool>& needed) {
  const std::vector<int> tables = compact(program.tables, needed, table_node(program, 0));
  const std::vector<int> registers = compact(program.registers, needed, 0);
  for (Instruction& step : program.code) {
    for (Register* id : {&step.out, &step.a, &step.b, &step.c}) renumber(*id, registers);
    if (step.op == Op::kLoad || step.op == Op::kStore) renumber(step.n, tables);
  }
  for (Result& result : program.results) {
    renumber(result.value, registers);
    renumber(result.table, tables);
  }
  for (Variable& variable : program.variables) {
    renumber(variable.value, registers);
    renumber(variable.table, tables);
  }
  std::erase_if(program.variables,
                [](const Variable& variable) { return variable.value == kNoRegister && variable.table < 0; });
  return program;
}

}  // namespace

std::vector<bool> find_needed(const Program& program, std::span<const Result> results) {
  Flow flow(program.registers.size() + program.tables.size());
  for (const Result& result : results) flow.start_at(result_node(program, result));
  std::vector<Register> loops = {kNoRegister};
  for (const Instruction& step : program.code) {
    const int node = step.op == Op::kLeave ? loops.back() : written_node(program, step);
    flow.link_to_operands(node, step);
    flow.link(node, loops.back());
    if (step.op == Op::kLoad) flow.link(node, table_node(program, step.n));
    if (step.op == Op::kNext) flow.start_at(loops.back());
    if (step.op == Op::kLoop) loops.push_back(step.out);
    if (step.op == Op::kEnd) loops.pop_back();
  }
  return flow.reached();
}

Program prune(const Program& program, Workspace& workspace) {
  const std::vector<bool> needed = find_needed(program, program.results);
  return renumbered(with_only(needed, program, workspace), needed);
}

}  // namespace mcpi::model
