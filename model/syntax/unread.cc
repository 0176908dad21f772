#include "model/syntax/unread.h"

namespace mcpi::model {
namespace {

class Uses {
 public:
  explicit Uses(const Syntax& syntax) : is_set_(syntax.names.size()), is_read_(syntax.names.size()) {
    for (const Statement& statement : syntax.statements) note(statement);
  }

  std::vector<Name> unread() && {
    std::erase_if(set_, [this](const Name& name) { return is_read_[name.id] || name.text.starts_with('_'); });
    return std::move(set_);
  }

 private:
  static constexpr int kNoName = -1;

  void note(const Statement& statement) {
    const int target = statement.kind == Statement::Kind::kAssign ? statement.name.id : kNoName;
    if (target != kNoName && !is_set_[target]) {
      is_set_[target] = true;
      set_.push_back(statement.name);
    }
    for (const Expression& index : statement.indices) note(index, target);
    for (const Expression& operand : statement.operands) note(operand, target);
    for (const Statement& inner : statement.body) note(inner);
    for (const Statement& inner : statement.otherwise) note(inner);
  }

  void note(const Expression& expression, int target) {
    const bool reads =
        expression.kind == Expression::Kind::kName || expression.kind == Expression::Kind::kElement;
    if (reads && expression.name.id != target) is_read_[expression.name.id] = true;
    for (const Expression& operand : expression.operands) note(operand, target);
  }

  std::vector<Name> set_;
  std::vector<bool> is_set_;  // These two go by id.
  std::vector<bool> is_read_;
};

}  // namespace

std::vector<Name> unread_variables(const Syntax& syntax) { return Uses(syntax).unread(); }

}  // namespace mcpi::model
