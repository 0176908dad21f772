#include "model/derive/formulas.h"

#include <set>

#include "model/passes/passes.h"

namespace mcpi::model {

MeanFormulas::MeanFormulas(Columns& columns, bool is_coarse)
    : columns_(columns),
      is_coarse_(is_coarse),
      builder_(workspace_, Builder::Use::kFormula),
      tangents_(builder_, [this](int node, int param) { return leaves_.at(node).rule(param).value; }) {}

Symbol MeanFormulas::add(Leaf leaf) {
  const Value value = workspace_.add_leaf(1, leaf.rule ? ~u64{0} : 0);
  leaves_.emplace(~value.id, std::move(leaf));
  return {builder_, value};
}

Symbol MeanFormulas::mean(int result, std::vector<int> params) {
  const std::optional<Column> column = columns_.derivative(result, params, is_coarse_);
  if (!column) return 0;
  const auto rule = [this, result, params = std::move(params)](int param) {
    std::vector<int> more = params;
    more.push_back(param);
    return mean(result, std::move(more));
  };
  const auto [entry, added] = means_.try_emplace(*column);
  if (added) entry->second = add({.column = column, .rule = rule});
  return entry->second;
}

Symbol MeanFormulas::value(int position) { return add({.position = position}); }

Symbol MeanFormulas::statistic(const Statistic& statistic, Rule rule) {
  const auto [entry, added] = statistics_.try_emplace(statistic);
  if (added) entry->second = add({.statistic = statistic, .rule = std::move(rule)});
  return entry->second;
}

Symbol MeanFormulas::apply(const Instruction& step, const Operands& operands) {
  return {builder_, builder_.apply(step.op, operands)};
}

Symbol MeanFormulas::derivative(Symbol formula, int param) {
  return {builder_, tangents_.of(formula.value, param)};
}

// In the order of the trace.
std::vector<int> MeanFormulas::nodes_under(Value root) {
  std::set<int> nodes;
  for (std::vector<Value> waiting = {root}; !waiting.empty();) {
    const Value next = waiting.back();
    waiting.pop_back();
    if (!next.is_traced() || !nodes.insert(~next.id).second) continue;
    workspace_.spend_on_instruction();
    const Operands& operands = workspace_.trace().nodes[~next.id].operands;
    waiting.insert(waiting.end(), operands.begin(), operands.end());
  }
  return {nodes.begin(), nodes.end()};
}

MeanFormulas::Written MeanFormulas::write(Symbol formula) {
  const auto mean_at = [](int place) { return Statistic{.kind = Statistic::Kind::kColumn, .x = place}; };
  if (!formula.value.is_traced()) return {report_of("", mean_at(columns_.place_of_zero()))};

  Written written;
  Report& report = written.report;
  std::vector<Instruction> arithmetic;
  std::map<int, Register> registers;  // By node.
  const auto register_of = [&](Value value) {
    if (value.is_traced()) return registers.at(~value.id);
    report.code.push_back({.op = Op::kLiteral, .out = report.registers, .number = value.number});
    return report.registers++;
  };
  for (const int id : nodes_under(formula.value)) {
    const Trace::Node& node = workspace_.trace().nodes[id];
    const Register out = registers[id] = report.registers++;
    if (node.op != Op::kValue) {
      const auto operand = [&](int i) {
        return i < info(node.op).operands ? register_of(node.operands.at(i)) : kNoRegister;
      };
      arithmetic.push_back({.op = node.op, .out = out, .a = operand(0), .b = operand(1), .c = operand(2)});
    } else if (const Leaf& leaf = leaves_.at(id); leaf.column) {
      report.statistics.push_back(mean_at(columns_.place_of(*leaf.column)));
      report.inputs.push_back(out);
      written.columns.push_back(*leaf.column);
    } else if (leaf.statistic) {
      report.statistics.push_back(*leaf.statistic);
      report.inputs.push_back(out);
    } else {
      report.code.push_back({.op = Op::kValue, .out = out, .n = leaf.position});
    }
  }
  report.code.insert(report.code.end(), arithmetic.begin(), arithmetic.end());
  report.value = register_of(formula.value);
  return written;
}

}  // namespace mcpi::model
