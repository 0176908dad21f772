#include "model/lower/expressions.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <numbers>
#include <utility>

#include "model/ir/arithmetic.h"
#include "model/lower/builtins.h"
#include "model/lower/tables.h"

namespace mcpi::model {
namespace {

constexpr auto kNamedNumbers = std::to_array<std::pair<std::string_view, double>>(
    {{"pi", std::numbers::pi}, {"e", std::numbers::e}, {"inf", std::numeric_limits<double>::infinity()}});

[[noreturn]] void refuse_index(const Workspace& workspace, double index, int size) {
  const char* hint = "";
  if (index == 0) hint = "; the first cell is a[1]";
  if (index == -1) hint = "; the last cell is a[len(a)]";
  workspace.refuse("this index is {}, but must be a whole number from 1 to {}{}", index, size, hint);
}

}  // namespace

Term Expressions::evaluate(const Expression& expression) {
  using Kind = Expression::Kind;
  workspace_.at(expression.where).spend(1);
  switch (expression.kind) {
    case Kind::kNumber: break;
    case Kind::kName: return variable(expression.name);
    case Kind::kNegate:
    case Kind::kNot: return unary(expression);
    case Kind::kAnd:
    case Kind::kOr: return logical(expression);
    case Kind::kChain: return chain(expression);
    case Kind::kCall: return call(expression);
    case Kind::kElement:
    case Kind::kPick: return element(expression);
    case Kind::kReduce: return {reduction(expression)};
    case Kind::kList: return as_term(list(expression));
  }
  return {constant(expression.number)};
}

Value Expressions::number(const Expression& expression) {
  const Term term = evaluate(expression);
  if (!term.array) return term.value;
  const std::string_view name = expression.kind == Expression::Kind::kName ? expression.name.text : "a";
  workspace_.at(expression.where)
      .refuse(
          "this is {0}, where a number is needed; pick a cell, as in {1}[1], or take sum({1}), min({1}) or "
          "max({1})",
          describe(term.array->shape()), name);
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

int Expressions::size(const Expression& expression) {
  const double count = constant_number(expression, "a table's size").number;
  if (std::isnan(checked_index(count, kMaxTableCells))) {
    workspace_.refuse("this size is {}, but must be a whole number from 1 to the limit of {}", count,
                      kMaxTableCells);
  }
  return static_cast<int>(count);
}

Term Expressions::independent(Term term) {
  if (term.array) term.array = std::move(*term.array).independent(builder_);
  return term;
}

Term Expressions::combine(Operator sign, const Term& left, const Term& right) {
  workspace_.at(sign.where);
  if (sign.of_tables) {
    if (!left.array || !right.array) workspace_.refuse("'@' multiplies two tables; for a number, write '*'");
    return matrix_product(builder_, *left.array, *right.array);
  }
  const auto apply = [&b = builder_, sign](std::span<const Value> both) {
    const Value x = both[sign.swapped ? 1 : 0];
    const Value y = both[sign.swapped ? 0 : 1];
    return sign.op == Op::kPow ? power(b, x, y) : b.apply(sign.op, x, y);
  };
  if (!left.array && !right.array) return {apply(std::array{left.value, right.value})};
  return cellwise(builder_, {left, right}, apply);
}

Array& Expressions::array_named(const Name& name) {
  Binding* binding = scope_.find(name);
  if (binding == nullptr) scope_.refuse_unknown(name, {});
  if (!binding->array) workspace_.at(name.where).refuse("'{}' is a number, not a table", name.text);
  return *binding->array;
}

std::vector<Subscript> Expressions::subscripts(Shape shape, const Name& what,
                                               std::span<const Expression> indices) {
  if (std::ssize(indices) > shape.rank()) {
    workspace_.at(what.where)
        .refuse("'{}' takes {}", what.text,
                shape.rank() == 1 ? "one index" : "a row and a column, or only a row");
  }
  std::vector<Subscript> all;
  for (const Expression& index : indices) {
    const Value value = number(index);
    workspace_.at(index.where);
    if (in_report() && !value.known()) workspace_.refuse("a statistic cannot be an index");
    // No condition makes a[0] right.
    if (index.kind == Expression::Kind::kNumber && value.is(0))
      refuse_index(workspace_, 0, all.empty() ? shape.rows : shape.columns);
    all.push_back({value, index.where});
  }
  return all;
}

// Known subscripts are checked here. The others are checked by the rehearsal, or else as the program runs.
Position Expressions::position(Shape shape, std::span<const Subscript> subscripts) {
  const auto from_zero = [&](const Subscript& subscript, int size) {
    workspace_.at(subscript.where);
    const Value index = guards_.shielded(subscript.value, size);
    if (!index.known() && !in_report()) return builder_.index(index, size);
    if (!index.known() || std::isnan(checked_index(index.number, size)))
      refuse_index(workspace_, subscript.value.number, size);
    return builder_.subtract(index, constant(1));
  };
  const Value row = from_zero(subscripts[0], shape.rows);
  return subscripts.size() == 1 ? Position{row} : Position{row, from_zero(subscripts[1], shape.columns)};
}

Term Expressions::pick(const Array& table, std::span<const Subscript> subscripts) {
  const Position at = position(table.shape(), subscripts);
  const bool is_row = std::ssize(subscripts) < table.shape().rank();
  Term part = is_row ? as_term(row_of(builder_, table, at.row)) : Term{table.cell(builder_, at)};
  if (table.formula() == nullptr || (at.row.known() && at.column.known())) return part;
  // A formula need not read its position, which is NaN for a bad index.
  return cellwise(builder_, {{builder_.add(at.row, at.column)}, std::move(part)},
                  [&b = builder_](auto x) { return b.unless_nan(x[0], x[1]); });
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

std::string cell_name(std::string_view table, Shape shape, int offset) {
  const std::string start = table.ends_with(']') ? fmt::format("{},", table.substr(0, table.size() - 1))
                                                 : fmt::format("{}[", table);
  if (shape.rank() == 1) return fmt::format("{}{}]", start, offset + 1);
  return fmt::format("{}{},{}]", start, offset / shape.columns + 1, offset % shape.columns + 1);
}

Term Expressions::variable(const Name& name) {
  if (const Binding* binding = scope_.find(name)) {
    check_fits_report(name, binding->known());
    return {binding->value, binding->array};
  }
  std::vector<std::string_view> others;
  if (!scope_.names_result(name)) {
    for (const auto& [text, value] : kNamedNumbers) {
      if (text == name.text) return {constant(value)};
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

Term Expressions::element(const Expression& expression) {
  std::span<const Expression> indices = expression.operands;
  if (expression.kind == Expression::Kind::kElement) {
    const Array& table = array_named(expression.name);
    check_fits_report(expression.name, table.known());
    return pick(table, subscripts(table.shape(), expression.name, indices));
  }
  const std::optional<Array> table = evaluate(indices[0]).array;
  if (!table) workspace_.at(indices[1].where).refuse("this indexes a number, not a table");
  return pick(*table, subscripts(table->shape(), {"this table", 0, indices[1].where}, indices.subspan(1)));
}

Term Expressions::unary(const Expression& expression) {
  const Term operand = evaluate(expression.operands[0]);
  if (expression.kind == Expression::Kind::kNot)
    return combine({.op = Op::kEqual, .where = expression.where}, operand, {constant(0)});
  if (!operand.array) return {builder_.apply(Op::kNegate, operand.value)};
  return cellwise(builder_, {operand}, [&b = builder_](auto x) { return b.apply(Op::kNegate, x[0]); });
}

Term Expressions::chain(const Expression& expression) {
  Term left = evaluate(expression.operands[0]);
  for (std::size_t i = 0; i < expression.operators.size(); ++i)
    left = combine(expression.operators[i], left, evaluate(expression.operands[i + 1]));
  return left;
}

// A choice rather than a product, so that in `x > 0 and log(x) < 1` the left side guards the right.
Term Expressions::logical(const Expression& expression) {
  const bool is_or = expression.kind == Expression::Kind::kOr;
  const auto join = [&b = builder_, is_or](std::span<const Value> both) {
    const Value next = b.apply(Op::kNotEqual, both[1], constant(0));
    return is_or ? b.select(both[0], constant(1), next) : b.select(both[0], next, constant(0));
  };
  Term all = evaluate(expression.operands[0]);
  for (const Expression& operand : std::span(expression.operands).subspan(1)) {
    const Term next = operand_under(all, is_or, operand);
    workspace_.at(operand.where);
    all = cellwise(builder_, {all, next}, join);
  }
  return all;
}

// A table of conditions guards nothing as a whole.
Term Expressions::operand_under(const Term& condition, bool negated, const Expression& expression) {
  const Guards::Guard guard(guards_, Guards::Kind::kOperand, condition.array ? constant(1) : condition.value,
                            negated && !condition.array);
  return evaluate(expression);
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
  lower({.counter = &expression.name,
         .first = loop_bound(expression.operands[0]),
         .last = loop_bound(expression.operands[1]),
         .where = expression.operands[0].where,
         .survey = [&](Footprint& footprint) { footprint.add(term); },
         .body = accumulate,
         .totals = [&](const Footprint&) { return std::vector{&total}; }});
  return total;
}

Array Expressions::list(const Expression& expression) {
  Shape shape{.rows = static_cast<int>(expression.operands.size())};
  std::vector<Value> cells;
  for (const Expression& operand : expression.operands) {
    const Term item = independent(evaluate(operand));
    workspace_.at(operand.where);
    if (item.array && item.array->shape().rank() != 1)
      workspace_.refuse("a table has at most two dimensions");
    const int length = item.array ? item.array->shape().rows : 0;
    if (cells.empty()) shape.columns = length;
    if ((length == 0) != (shape.columns == 0))
      workspace_.refuse("a list holds numbers or rows, and not both");
    if (length != shape.columns)
      workspace_.refuse("this row has length {}, but the first has length {}", length, shape.columns);
    if (std::ssize(cells) + length > kMaxTableCells)
      workspace_.refuse("this matrix has more than the limit of {} cells", kMaxTableCells);
    if (!item.array) cells.push_back(item.value);
    for (int k = 0; item.array && k < length; ++k) cells.push_back(item.array->cell(builder_, {constant(k)}));
    workspace_.spend(length);
  }
  return {shape, std::move(cells)};
}

// A function's own variables are in the report's registers.
void Expressions::check_fits_report(const Name& name, bool known) {
  const Builder* owner = scope_.find(name)->builder;
  if (known || owner == &builder_) return;
  workspace_.at(name.where);
  if (in_report()) {
    workspace_.refuse(
        "'{0}' differs between samples; a report takes statistics of it, as in mean({0}) or sd({0})",
        name.text);
  }
  if (owner != nullptr)
    workspace_.refuse("'{}' comes from a statistic, so it can't stand inside another", name.text);
}

}  // namespace mcpi::model
