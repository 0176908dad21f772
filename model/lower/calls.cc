// The part of Expressions that handles calls.
#include <fmt/ranges.h>

#include <algorithm>
#include <ranges>
#include <unordered_map>
#include <utility>

#include "model/lower/block.h"
#include "model/lower/builtins.h"
#include "model/lower/expressions.h"
#include "model/lower/tables.h"
#include "model/syntax/text.h"

namespace mcpi::model {
namespace {

// `min` and `max` are of both kinds.
struct Callee {
  const Builtin* on_cells = nullptr;
  const TableFunction* on_tables = nullptr;
  bool draws = false;
};

const std::unordered_map<std::string_view, Callee>& callees() {
  static const auto kCallees = [] {
    std::unordered_map<std::string_view, Callee> all;
    for (const Builtin& function : functions()) all[function.name] = {&function};
    for (const Builtin& distribution : distributions())
      all[distribution.name] = {&distribution, nullptr, true};
    for (const TableFunction& function : table_functions()) {
      all[function.name].on_tables = &function;
      all[function.name].draws = function.draws;
    }
    return all;
  }();
  return kCallees;
}

std::vector<std::string_view> callable_names() {
  std::vector<std::string_view> names;
  for (const auto table : {functions(), distributions()}) {
    for (const Builtin& builtin : table) names.push_back(builtin.name);
  }
  for (const TableFunction& function : table_functions()) names.push_back(function.name);
  names.insert(names.end(), {"if", "zeros", "log_weight"});
  names.insert(names.end(), Statistics::names().begin(), Statistics::names().end());
  return names;
}

// Other languages give these names to a draw or to a function, so neither is guessed.
void refuse_ambiguous(const Workspace& workspace, const Expression& call) {
  if (call.name.text == "beta")
    workspace.refuse("for a draw write beta_dist(a, b), and for the function exp(lbeta(a, b))");
  if (call.name.text == "gamma" && call.operands.size() == 2)
    workspace.refuse("gamma(x) is the function; for a draw write gamma_dist(shape, scale)");
}

void check_argument(const Workspace& workspace, const Term& argument, TableFunction::Takes takes) {
  using enum TableFunction::Takes;
  if (takes == kAnything) return;
  if (!argument.array) workspace.refuse("this is a number, where a table is needed");
  const Shape shape = argument.array->shape();
  if (takes != kTable && shape.rank() != (takes == kVector ? 1 : 2)) {
    workspace.refuse("this is {}, where {} is needed", describe(shape),
                     takes == kVector ? "a table with one index" : "a matrix");
  }
}

}  // namespace

// A call never means a variable, so `gamma = 2` leaves gamma(x) as it was.
Term Expressions::call(const Expression& expression) {
  const Name& name = expression.name;
  if (const Function* function = scope_.find_function(name)) return call_function(expression, *function);
  if (std::ranges::count(Statistics::names(), name.text) > 0) return statistic(expression);
  if (name.text == "if") return choose(expression);
  if (name.text == "zeros") return as_term(zeros(expression));
  if (name.text == "assert" || name.text == "log_weight")
    workspace_.refuse("'{}' gives no value; it stands on a line of its own", name.text);
  refuse_ambiguous(workspace_, expression);

  const auto found = callees().find(name.text);
  if (found == callees().end()) {
    const Binding* binding = scope_.find(name);
    if (binding == nullptr && name.text == "c") workspace_.refuse("a table is written [1, 2, 3]");
    if (binding == nullptr) scope_.refuse_unknown(name, callable_names());
    workspace_.refuse("'{}' is not a function; {}", name.text,
                      binding->array ? "a table's index goes in square brackets" : "to multiply, write '*'");
  }
  const auto [on_cells, on_tables, draws] = found->second;
  if (draws && in_report()) workspace_.refuse("a report cannot draw; it is a function of statistics");
  if (on_tables != nullptr && (on_cells == nullptr || expression.operands.size() == 1))
    return call_on_tables(expression, *on_tables);
  return call_on_cells(expression);
}

std::vector<Term> Expressions::arguments(const Expression& call) {
  std::vector<Term> all;
  all.reserve(call.operands.size());
  for (const Expression& operand : call.operands) all.push_back(evaluate(operand));
  workspace_.at(call.where).spend(2);
  return all;
}

Term Expressions::call_function(const Expression& expression, const Function& function) {
  const Statement& definition = *function.definition;
  const auto names = definition.parameters | std::views::transform(&Name::text);
  if (expression.operands.size() != names.size())
    check_arity(expression, printable(fmt::format("{}", fmt::join(names, ", "))), false);
  std::vector<Term> given = arguments(expression);

  const Guards::Guard guard(guards_, Guards::Kind::kBlock);
  const Scope::Inner inner(scope_, function);
  for (std::size_t i = 0; i < given.size(); ++i) {
    const int id = definition.parameters[i].id;
    Term& argument = given[i];
    if (function.changed_arguments.contains(id)) {
      argument = independent(std::move(argument));
    } else if (argument.array) {
      argument.array = argument.array->worth_naming(builder_);
    }
    scope_.define(id, {std::move(argument), Binding::Role::kVariable, guards_.level(), &builder_});
  }
  Block(*this).lower(definition.body);
  return evaluate(definition.operands[0]);
}

Term Expressions::call_on_tables(const Expression& expression, const TableFunction& function) {
  const bool is_reduction = function.name == "sum" || function.name == "prod";
  check_arity(expression,
              is_reduction ? fmt::format("a) or {}(i in 1:n, a[i]", function.name) : function.parameters,
              expression.operands.size() == function.takes.size());
  // A report may ask how long any table is.
  const Expression& first = expression.operands[0];
  if (function.name == "len" && first.kind == Expression::Kind::kName)
    return {constant(array_named(first.name).shape().rows)};

  const std::vector<Term> given = arguments(expression);
  for (std::size_t i = 0; i < given.size(); ++i)
    check_argument(workspace_.at(expression.operands[i].where), given[i], function.takes[i]);
  workspace_.at(given.size() == 1 ? first.where : expression.where);
  return function.lower({builder_, given, guards_.conditional()});
}

Term Expressions::call_on_cells(const Expression& expression) {
  const Callee callee = callees().at(expression.name.text);
  const Builtin* builtin = callee.on_cells;
  const std::size_t count = expression.operands.size();
  check_arity(expression, builtin->parameters,
              builtin->arity == Builtin::kTwoOrMore ? count >= 2 : std::cmp_equal(count, builtin->arity));
  const auto lower = [&b = builder_, builtin,
                      conditional = guards_.conditional()](std::span<const Value> cells) {
    return builtin->lower({b, cells, conditional, builtin->op});
  };
  return callee.draws ? cellwise_draws(builder_, arguments(expression), lower)
                      : cellwise(builder_, arguments(expression), lower);
}

Term Expressions::choose(const Expression& expression) {
  const std::vector<Expression>& operands = expression.operands;
  check_arity(expression, "condition, a, b", operands.size() == 3);
  const Term condition = evaluate(operands[0]);
  const Term yes = operand_under(condition, false, operands[1]);
  const Term no = operand_under(condition, true, operands[2]);
  workspace_.at(expression.where);
  return cellwise(builder_, {condition, yes, no},
                  [&b = builder_](auto x) { return b.select(x[0], x[1], x[2]); });
}

Term Expressions::statistic(const Expression& expression) {
  if (statistics_ != nullptr) return statistics_->call(expression, *this);
  const std::string_view name = expression.name.text;
  if (name == "mean") {
    workspace_.refuse(
        "'mean' belongs in a report, as in 'report r = mean(a) / mean(b)', and not inside another statistic; "
        "a "
        "table's average is sum(a) / len(a)");
  }
  workspace_.refuse(
      "'{0}' is taken over all the samples, so it belongs in a report, as in 'report r = {0}(...)', and not "
      "inside another statistic",
      name);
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

void Expressions::check_arity(const Expression& call, std::string_view parameters, bool fits) {
  if (fits) return;
  const std::size_t count = call.operands.size();
  workspace_.at(call.where)
      .refuse("'{0}' is called as {0}({1}), not with {2} argument{3}", call.name.text, parameters, count,
              count == 1 ? "" : "s");
}

}  // namespace mcpi::model
