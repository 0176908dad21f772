#include "model/ir/workspace.h"

#include "model/ir/arithmetic.h"

namespace mcpi::model {

Value Workspace::fold(Op op, const Operands& operands, Seam seam) {
  const auto& [a, b, c] = operands;
  const double number = calculate(op, a.number, b.number, c.number);
  if (!any_traced(operands)) return all_constant(operands) ? constant(number) : bound(number);
  const std::array of_operands = {trace_.dependence(a), trace_.dependence(b), trace_.dependence(c)};
  return add_node({op, operands, number, dependence_of(op, seam, of_operands), seam});
}

Value Workspace::picked(Value value, Dependence others) {
  const Dependence all = others | trace_.dependence(value);
  return all.moves == 0 ? bound(value.number) : add_node({Op::kCopy, {value}, value.number, all});
}

Dependence Workspace::dependence_of_all(std::span<const Value> values) {
  Dependence all;
  if (!is_tracing()) return all;
  spend(values.size() / 16);
  for (const Value& value : values) all = all | trace_.dependence(value);
  return all;
}

Value Workspace::follow(Trace::Param param, Value value, double nudge) {
  std::vector<Trace::Param>& params = trace_.params;
  const auto index = std::ranges::find(params, param.name, &Trace::Param::name) - params.begin();
  if (index == kMaxDerivatives)
    refuse("with '{}', derivatives are asked in more than the limit of {} numbers", param.name,
           kMaxDerivatives);
  if (index == std::ssize(params)) params.push_back(std::move(param));
  is_nudged_ = is_nudged_ || nudge != 0;
  return fold(Op::kAdd, {value, add_leaf(nudge, bit_of(static_cast<int>(index)))});
}

Value Workspace::add_node(const Trace::Node& node) {
  if (trace_.nodes.size() == kMaxTracedSteps) {
    refuse(
        "with its derivatives, the work that the params go through before the run has more than the limit of "
        "{} steps",
        kMaxTracedSteps);
  }
  trace_.nodes.push_back(node);
  return trace_.value_of(static_cast<int>(trace_.nodes.size()) - 1);
}

int Workspace::add_value(Value known) {
  if (values_.size() >= kMaxValues)
    refuse("the model's tables hold more than the limit of {} numbers", kMaxValues);
  const auto position = static_cast<int>(values_.size());
  values_.push_back(known.number);
  if (known.is_traced()) traced_values_.emplace(position, known);
  return position;
}

Value Workspace::value_at(int position) {
  const auto found = traced_values_.find(position);
  return found != traced_values_.end() ? found->second : bound(values_[position]);
}

}  // namespace mcpi::model
