#include "model/lower/expressions.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <numbers>
#include <utility>

#include "model/ir/arithmetic.h"
#include "model/lower/builtins.h"

namespace mcpi::model {
namespace {

constexpr auto kNamedNumbers = std::to_array<std::pair<std::string_view, double>>(
    {{"pi", std::numbers::pi}, {"e", std::numbers::e}, {"inf", std::numeric_limits<double>::infinity()}});

}  // namespace

Value Expressions::number(const Expression& expression) {
  using Kind = Expression::Kind;
  workspace_.at(expression.where).spend(1);
  switch (expression.kind) {
    case Kind::kNumber: return constant(expression.number);
    case Kind::kName: return variable(expression.name);
    case Kind::kNegate: return builder_.apply(Op::kNegate, number(expression.operands[0]));
    case Kind::kNot: return builder_.apply(Op::kEqual, number(expression.operands[0]), constant(0));
    case Kind::kAnd:
    case Kind::kOr: return logical(expression);
    case Kind::kChain: return chain(expression);
    case Kind::kCall: return call(expression);
    case Kind::kElement: return element(expression);
    case Kind::kReduce: return reduction(expression);
    case Kind::kList: break;
  }
  workspace_.refuse("this is a table, where a number is needed");
}

int Expressions::size(const Expression& expression) {
  const double count = constant_number(expression, "a table's size").number;
  if (std::isnan(checked_index(count, kMaxTableCells))) {
    workspace_.refuse("this size is {}, but must be a whole number from 1 to the limit of {}", count,
                      kMaxTableCells);
  }
  return static_cast<int>(count);
}

Array& Expressions::array_named(const Name& name) {
  Binding* binding = scope_.find(name);
  if (binding == nullptr) scope_.refuse_unknown(name, {});
  if (!binding->array) workspace_.at(name.where).refuse("'{}' is a number, not a table", name.text);
  return *binding->array;
}

std::vector<Subscript> Expressions::subscripts(const Name& array, std::span<const Expression> indices) {
  const int rank = array_named(array).shape().rank();
  if (std::cmp_not_equal(indices.size(), rank)) {
    workspace_.at(array.where)
        .refuse("'{}' takes {}", array.text, rank == 1 ? "one index" : "two indices, a row and a column");
  }
  std::vector<Subscript> all;
  for (const Expression& index : indices) all.push_back({number(index), index.where});
  return all;
}

std::string Expressions::result_name(const Name& name, std::span<const Expression> indices) {
  if (indices.size() > 2) workspace_.at(indices[2].where).refuse("a result has at most two indices");
  workspace_.spend(8);
  std::string full(name.text);
  for (const Expression& index : indices) {
    const double position = constant_number(index, "a result's index").number;
    if (!std::isfinite(position)) workspace_.refuse("this index is {}", position);
    full += fmt::format("{}{}", &index == indices.data() ? "[" : ", ", position + 0.0);  // No -0.
  }
  return indices.empty() ? full : full + "]";
}

Value Expressions::variable(const Name& name) {
  if (const Binding* binding = scope_.find(name)) {
    if (binding->array)
      workspace_.refuse("'{0}' is a table, where a number is needed; pick a cell, as in {0}[1]", name.text);
    check_fits_report(name, binding->known());
    return binding->value;
  }
  std::vector<std::string_view> others;
  if (!scope_.names_result(name)) {
    for (const auto& [text, value] : kNamedNumbers) {
      if (text == name.text) return constant(value);
    }
    for (const auto table : {functions(), distributions()}) {
      const auto found = std::ranges::find(table, name.text, &Builtin::name);
      if (found != table.end())
        workspace_.refuse("'{0}' is a function; call it, as in {0}({1})", name.text, found->parameters);
    }
    for (const auto& [text, value] : kNamedNumbers) others.push_back(text);
  }
  scope_.refuse_unknown(name, others);
}

Value Expressions::element(const Expression& expression) {
  const std::vector<Subscript> position = subscripts(expression.name, expression.operands);
  Array& table = array_named(expression.name);
  check_fits_report(expression.name, table.known());
  for (const Subscript& subscript : position) {
    if (report_ != nullptr && !subscript.value.known())
      workspace_.at(subscript.where).refuse("a mean cannot be an index");
  }
  return table.read(builder_, position);
}

Value Expressions::chain(const Expression& expression) {
  Value left = number(expression.operands[0]);
  for (std::size_t i = 0; i < expression.operators.size(); ++i) {
    const auto [op, swapped, where] = expression.operators[i];
    Value right = number(expression.operands[i + 1]);
    if (swapped) std::swap(left, right);
    workspace_.at(where);
    left = op == Op::kPow ? power(builder_, left, right) : builder_.apply(op, left, right);
  }
  return left;
}

// A choice rather than a product, so that in `x > 0 and log(x) < 1` the left side guards the right.
Value Expressions::logical(const Expression& expression) {
  Value all = number(expression.operands[0]);
  for (const Expression& operand : std::span(expression.operands).subspan(1)) {
    const Value next = builder_.apply(Op::kNotEqual, conditional(operand), constant(0));
    all = expression.kind == Expression::Kind::kAnd ? builder_.select(all, next, constant(0))
                                                    : builder_.select(all, constant(1), next);
  }
  return all;
}

Value Expressions::conditional(const Expression& expression) {
  const bool before = std::exchange(conditional_, true);
  const Value value = number(expression);
  conditional_ = before;
  return value;
}

Value Expressions::reduction(const Expression& expression) {
  const Op op = expression.operators[0].op;
  const Expression& term = expression.operands[2];
  Value total = constant(op == Op::kAdd ? 0 : 1);
  const auto accumulate = [&] {
    const Value next = number(term);
    workspace_.at(expression.where);
    total = builder_.apply(op, total, next);
  };
  lower({expression.name, expression.operands, [&](Footprint& footprint) { footprint.add(term); }, accumulate,
         &total});
  return total;
}

Value Expressions::constant_number(const Expression& expression, std::string_view what) {
  const Value value = number(expression);
  workspace_.at(expression.where);
  if (!value.is_constant()) {
    workspace_.refuse("{} must be a constant{}", what,
                      value.known() ? "; use 'const' rather than 'param'" : "");
  }
  return value;
}

void Expressions::check_fits_report(const Name& name, bool known) {
  if (report_ == nullptr || known) return;
  workspace_.at(name.where)
      .refuse("'{}' differs between samples; a report takes the means of results, as in mean(a)", name.text);
}

}  // namespace mcpi::model
