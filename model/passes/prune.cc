#include <utility>

#include "model/ir/flow.h"
#include "model/passes/passes.h"

namespace mcpi::model {
namespace {

// The nodes of the flow are the registers and then the tables. A loop's node is its counter.
int table_node(const Program& program, int table) {
  return static_cast<int>(program.registers.size()) + table;
}

int written_node(const Program& program, const Instruction& step) {
  return step.op == Op::kStore ? table_node(program, step.n) : step.out;
}

std::vector<bool> find_needed(const Program& program) {
  Flow flow(program.registers.size() + program.tables.size());
  for (const Result& result : program.results) flow.start_at(result.value);
  std::vector<Register> loops = {kNoRegister};
  for (const Instruction& step : program.code) {
    const int node = written_node(program, step);
    flow.link_to_operands(node, step);
    flow.link(node, loops.back());
    if (step.op == Op::kLoad) flow.link(node, table_node(program, step.n));
    if (step.op == Op::kNext) flow.start_at(loops.back());
    if (step.op == Op::kLoop) loops.push_back(step.out);
    if (step.op == Op::kEnd) loops.pop_back();
  }
  return flow.reached();
}

// Roughly how many simple operations an instruction can take the time of.
std::int64_t cost_of(const Program& program, const Instruction& step) {
  const bool may_fill_table = step.op == Op::kStore && program.registers[step.a] == Type::kVarying;
  return info(step.op).price.limit + (may_fill_table ? program.tables[step.n].size / 8 : 0);
}

void drop_instructions(Program& program, const std::vector<bool>& needed, const Rehearsal& rehearsal) {
  std::vector<Instruction> kept;
  std::vector<Register> loops;
  for (const Instruction& step : program.code) {
    const int node = step.op == Op::kEnd ? loops.back() : written_node(program, step);
    if (step.op == Op::kNext || needed[node]) {
      kept.push_back(step);
      program.cost += cost_of(program, step) * (loops.empty() ? 1 : rehearsal.passes[loops.back()]);
    }
    if (step.op == Op::kLoop) loops.push_back(step.out);
    if (step.op == Op::kEnd) loops.pop_back();
  }
  program.code = std::move(kept);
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

}  // namespace

void prune(Program& program, const Rehearsal& rehearsal) {
  const std::vector<bool> needed = find_needed(program);
  drop_instructions(program, needed, rehearsal);

  const std::vector<int> tables = compact(program.tables, needed, table_node(program, 0));
  const std::vector<int> registers = compact(program.registers, needed, 0);
  for (Instruction& step : program.code) {
    for (Register* id : {&step.out, &step.a, &step.b, &step.c}) renumber(*id, registers);
    if (step.op == Op::kLoad || step.op == Op::kStore) renumber(step.n, tables);
  }
  for (Result& result : program.results) renumber(result.value, registers);
  for (Variable& variable : program.variables) {
    renumber(variable.value, registers);
    renumber(variable.table, tables);
  }
  std::erase_if(program.variables,
                [](const Variable& variable) { return variable.value == kNoRegister && variable.table < 0; });
}

}  // namespace mcpi::model
