#include "model/derive/chain_rule.h"

#include "model/ir/symbol.h"

namespace mcpi::model {
namespace {

u64 key_of(Value traced, int input) { return static_cast<u64>(~traced.id) * kMaxDerivatives + input; }

// A product is NaN only where the result is infinite, and what tames that result has a slope of 0.
Value scaled(Builder& b, Op op, Value slope, Value tangent) {
  if (slope.is(1)) return tangent;
  if (tangent.is(1)) return slope;
  return b.apply(info(op).on_integers ? Op::kMultiply : Op::kTimes, slope, tangent);
}

// A tie takes the mean of both sides, so kinks that cancel there give the true slope. A built-in's clamp is a
// seam, and keeps to its first side, as the rest of that built-in does.
Value of_chosen(Builder& builder, Seam seam, const Operands& operands, Value y, Value a, Value b) {
  if (a.is_same(b)) return a;
  const Value chosen = builder.select(builder.apply(Op::kEqual, y, operands[0]), a, b);
  if (seam != Seam::kNone) return chosen;
  const Value middle = builder.multiply(builder.add(a, b), constant(0.5));
  return builder.select(builder.apply(Op::kEqual, operands[0], operands[1]), middle, chosen);
}

}  // namespace

Value tangent_of(Builder& builder, Op op, Seam seam, const Operands& operands, Value y,
                 const Operands& tangents) {
  const auto& [a, b, c] = tangents;
  if (info(op).continuity == Continuity::kStepped) return constant(0);
  if (op == Op::kRequire) return a;
  if (op == Op::kSelect) return b.is_same(c) ? b : builder.select(operands[0], b, c);
  if (op == Op::kMin || op == Op::kMax) return of_chosen(builder, seam, operands, y, a, b);
  if (op == Op::kAbs) {
    const Symbol x(builder, operands[0]);
    return builder.multiply((of(Op::kLess, 0, x) - of(Op::kLess, x, 0)).value, a);
  }

  std::array<Symbol, 3> slopes;
  info(op).write_slopes({builder, operands[0]}, {builder, operands[1]}, {builder, y}, slopes.data());
  Value sum = constant(0);
  for (int i = 0; i < info(op).operands; ++i) {
    const Value slope = slopes.at(i).value;
    if (tangents.at(i).is(0) || slope.is(0)) continue;
    if (slope.is(-1)) {
      sum = builder.subtract(sum, tangents.at(i));
    } else {
      const Value term = scaled(builder, op, slope, tangents.at(i));
      sum = sum.is(0) ? term : builder.add(sum, term);
    }
  }
  return sum;
}

std::optional<Value> TracedTangents::if_ready(Value value, int input) const {
  if ((builder_.workspace().trace().dependence(value).slides & bit_of(input)) == 0) return constant(0);
  const auto found = found_.find(key_of(value, input));
  return found == found_.end() ? std::nullopt : std::optional(found->second);
}

Value TracedTangents::of_node(int node, int input, const Operands& tangents) {
  Workspace& workspace = builder_.workspace();
  const Trace::Node own = workspace.trace().nodes[node];
  if (own.op == Op::kValue) return of_leaf_(node, input);
  if (own.op == Op::kCopy) return workspace.picked(tangents[0], own.dependence);
  return tangent_of(builder_, own.op, own.seam, own.operands, workspace.trace().value_of(node), tangents);
}

// A trace may be too deep for recursion.
Value TracedTangents::of(Value value, int input) {
  std::vector<Value> waiting = {value};
  while (true) {
    const Value next = waiting.back();
    if (const std::optional<Value> ready = if_ready(next, input)) {
      waiting.pop_back();
      if (waiting.empty()) return *ready;
      continue;
    }
    const std::size_t before = waiting.size();
    Operands tangents;
    for (std::size_t i = 0; const Value operand : builder_.workspace().trace().nodes[~next.id].operands) {
      const std::optional<Value> ready = if_ready(operand, input);
      if (!ready) waiting.push_back(operand);
      tangents.at(i++) = ready.value_or(Value());
    }
    if (waiting.size() == before) found_.emplace(key_of(next, input), of_node(~next.id, input, tangents));
  }
}

}  // namespace mcpi::model
