#include "model/lower/footprint.h"

#include <algorithm>

#include "model/lower/builtins.h"
#include "model/lower/scope.h"
#include "model/lower/table_functions.h"

namespace mcpi::model {
namespace {

bool is_a_draw(std::string_view name) {
  return std::ranges::count(distributions(), name, &Builtin::name) > 0 ||
         std::ranges::any_of(table_functions(),
                             [&](const TableFunction& f) { return f.draws && f.name == name; });
}

}  // namespace

void Footprint::add(const Expression& expression) {
  using Kind = Expression::Kind;
  ++size;
  if (expression.kind == Kind::kName || expression.kind == Kind::kElement)
    mentioned.push_back(expression.name);
  if (expression.kind == Kind::kCall) {
    const Function* function = scope->find_function(expression.name);
    if (function == nullptr) {
      draws |= is_a_draw(expression.name.text);
    } else if (called.insert(function).second) {
      const Footprint& inner = function->footprint;
      mentioned.insert(mentioned.end(), inner.mentioned.begin(), inner.mentioned.end());
      size += inner.mentioned.size();
      draws |= inner.draws;
      demands |= inner.demands;
      weighs |= inner.weighs;
    }
  }
  for (const Expression& operand : expression.operands) add(operand);
}

void Footprint::add(const Statement& statement) {
  using Kind = Statement::Kind;
  ++size;
  if (statement.kind == Kind::kAssign) {
    mentioned.push_back(statement.name);
    assigned.push_back(statement.name);
  }
  if (statement.kind == Kind::kOut) outs.push_back(&statement);
  names_results |= statement.kind == Kind::kOut || statement.kind == Kind::kReport;
  demands |= statement.kind == Kind::kAssert || statement.kind == Kind::kWhile;
  weighs |= statement.kind == Kind::kLogWeight;
  for (const Expression& index : statement.indices) add(index);
  for (const Expression& operand : statement.operands) add(operand);
  add(statement.body);
  add(statement.otherwise);
}

void Footprint::add(std::span<const Statement> block) {
  for (const Statement& statement : block) add(statement);
}

}  // namespace mcpi::model
