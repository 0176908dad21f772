// The part of Expressions that handles calls and the expressions that give tables.
#include <algorithm>
#include <unordered_map>
#include <utility>

#include "model/lower/builtins.h"
#include "model/lower/cholesky.h"
#include "model/lower/expressions.h"

namespace mcpi::model {
namespace {

struct Callee {
  const Builtin* builtin = nullptr;
  bool draws = false;
};

Callee find_callee(std::string_view name) {
  static const auto kCallees = [] {
    std::unordered_map<std::string_view, Callee> all;
    for (const Builtin& function : functions()) all[function.name] = {&function, false};
    for (const Builtin& distribution : distributions()) all[distribution.name] = {&distribution, true};
    return all;
  }();
  const auto found = kCallees.find(name);
  return found == kCallees.end() ? Callee{} : found->second;
}

std::vector<std::string_view> callable_names() {
  std::vector<std::string_view> names;
  for (const auto table : {functions(), distributions()}) {
    for (const Builtin& builtin : table) names.push_back(builtin.name);
  }
  names.insert(names.end(), {"if", "sum", "prod", "len", "zeros", "cholesky", "mean"});
  return names;
}

}  // namespace

// A call always means the built-in, so `gamma = 2` leaves gamma(x) as it was.
Value Expressions::call(const Expression& expression) {
  const Name& name = expression.name;
  const std::vector<Expression>& operands = expression.operands;
  if (name.text == "mean") return mean(expression);
  if (name.text == "len") {
    check_arity(expression, "table", operands.size() == 1);
    return constant(shape_of(operands[0]).rows);
  }
  if (name.text == "if") {
    check_arity(expression, "condition, a, b", operands.size() == 3);
    const Value condition = number(operands[0]);
    const Value yes = conditional(operands[1]);
    const Value no = conditional(operands[2]);
    workspace_.at(name.where);
    return builder_.select(condition, yes, no);
  }
  if (is_array(expression)) workspace_.refuse("'{}' gives a table, where a number is needed", name.text);

  const auto [builtin, draws] = find_callee(name.text);
  if (builtin == nullptr) {
    const Binding* binding = scope_.find(name);
    if (binding == nullptr) scope_.refuse_unknown(name, callable_names());
    workspace_.refuse("'{}' is not a function; {}", name.text,
                      binding->array ? "a table's index goes in square brackets" : "to multiply, write '*'");
  }
  if (draws && report_ != nullptr) workspace_.refuse("a report cannot draw; it is a function of means");
  check_arity(expression, builtin->parameters,
              builtin->arity == Builtin::kTwoOrMore ? operands.size() >= 2
                                                    : std::cmp_equal(operands.size(), builtin->arity));
  std::vector<Value> arguments;
  arguments.reserve(operands.size());
  for (const Expression& operand : operands) arguments.push_back(number(operand));
  workspace_.at(name.where).spend(2);
  return builtin->lower({builder_, arguments, conditional_, builtin->op});
}

Value Expressions::mean(const Expression& expression) {
  if (report_ == nullptr)
    workspace_.refuse("'mean' belongs in a report, as in 'report r = mean(a) / mean(b)'");
  check_arity(expression, "result", expression.operands.size() == 1);
  const Expression& operand = expression.operands[0];
  if (operand.kind != Expression::Kind::kName && operand.kind != Expression::Kind::kElement) {
    workspace_.at(operand.where).refuse("'mean' takes the name of an 'out'");
  }
  const std::string name = result_name(operand.name, operand.operands);
  workspace_.at(operand.where);
  const int result = scope_.find_result(name);

  const auto position = std::ranges::find(report_->results, result) - report_->results.begin();
  if (position == std::ssize(report_->results)) {
    report_->results.push_back(result);
    report_->means.push_back(builder_.input().id);
  }
  return in_register(report_->means[position]);
}

bool Expressions::is_array(const Expression& expression) const {
  using Kind = Expression::Kind;
  if (expression.kind == Kind::kCall)
    return expression.name.text == "zeros" || expression.name.text == "cholesky";
  if (expression.kind != Kind::kName) return expression.kind == Kind::kList;
  const Binding* binding = scope_.find(expression.name);
  return binding != nullptr && binding->array;
}

Array Expressions::array(const Expression& expression) {
  workspace_.at(expression.where).spend(4);
  if (expression.kind == Expression::Kind::kName) {
    Array& named = array_named(expression.name);
    check_fits_report(expression.name, named.known());
    return named.copy(builder_);
  }
  if (!is_array(expression)) workspace_.refuse("this is a number, where a table is needed");
  if (expression.kind == Expression::Kind::kList) return list(expression);
  if (expression.name.text == "zeros") return zeros(expression);
  check_arity(expression, "matrix", expression.operands.size() == 1);
  const Array matrix = array(expression.operands[0]);
  return cholesky(workspace_.at(expression.operands[0].where), matrix);
}

Array Expressions::list(const Expression& expression) {
  Shape shape{.rows = static_cast<int>(expression.operands.size())};
  std::vector<Value> cells;
  if (!is_array(expression.operands[0])) {
    for (const Expression& operand : expression.operands) cells.push_back(number(operand));
    return {shape, std::move(cells)};
  }
  for (const Expression& operand : expression.operands) {
    Array row = array(operand);
    workspace_.at(operand.where);
    if (row.shape().rank() != 1) workspace_.refuse("a table has at most two dimensions");
    if (cells.empty()) shape.columns = row.shape().rows;
    if (row.shape().rows != shape.columns) {
      workspace_.refuse("this row has length {}, but the first has length {}", row.shape().rows,
                        shape.columns);
    }
    if (std::ssize(cells) + shape.columns > kMaxTableCells) {
      workspace_.refuse("this matrix has more than the limit of {} cells", kMaxTableCells);
    }
    for (int column = 1; column <= shape.columns; ++column) {
      cells.push_back(row.read(builder_, {{{constant(column), operand.where}}}));
    }
  }
  return {shape, std::move(cells)};
}

Array Expressions::zeros(const Expression& expression) {
  const std::vector<Expression>& operands = expression.operands;
  check_arity(expression, "length) or zeros(rows, columns", operands.size() == 1 || operands.size() == 2);
  const Shape shape{size(operands[0]), operands.size() == 2 ? size(operands[1]) : 0};
  if (shape.columns > kMaxTableCells / shape.rows) {
    workspace_.at(expression.where).refuse("this matrix has more than the limit of {} cells", kMaxTableCells);
  }
  workspace_.spend_on_cells(shape.size());
  return {shape, std::vector(shape.size(), constant(0))};
}

Shape Expressions::shape_of(const Expression& expression) {
  return expression.kind == Expression::Kind::kName ? array_named(expression.name).shape()
                                                    : array(expression).shape();
}

void Expressions::check_arity(const Expression& call, std::string_view parameters, bool fits) {
  if (fits) return;
  const std::size_t count = call.operands.size();
  workspace_.at(call.where)
      .refuse("'{0}' is called as {0}({1}), not with {2} argument{3}", call.name.text, parameters, count,
              count == 1 ? "" : "s");
}

}  // namespace mcpi::model
