#include "model/lower/footprint.h"

#include <algorithm>

#include "model/lower/builtins.h"

namespace mcpi::model {

void Footprint::add(const Expression& expression) {
  using Kind = Expression::Kind;
  ++size;
  if (expression.kind == Kind::kName || expression.kind == Kind::kElement)
    mentioned.push_back(expression.name);
  if (expression.kind == Kind::kCall &&
      std::ranges::count(distributions(), expression.name.text, &Builtin::name) > 0) {
    draws = true;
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
  if (statement.kind == Kind::kOut || statement.kind == Kind::kReport) names_results = true;
  for (const Expression& index : statement.indices) add(index);
  for (const Expression& operand : statement.operands) add(operand);
  for (const Statement& inner : statement.body) add(inner);
}

}  // namespace mcpi::model
