#include "model/lower/statements.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "model/lower/block.h"
#include "model/lower/integral.h"
#include "model/lower/results.h"

namespace mcpi::model {
namespace {

// The top level of a model: the declarations, which stand only there, among the statements of any block.
class TopLevel {
 public:
  TopLevel(const Syntax& syntax, const Inputs& inputs, Workspace& workspace, Builder::Use use,
           const Roll* listed = nullptr)
      : inputs_(inputs),
        workspace_(workspace),
        builder_(workspace, use),
        scope_(workspace, syntax.names),
        expressions_(builder_, scope_),
        integral_(builder_),
        results_(expressions_, listed) {
    for (const Statement& statement : syntax.statements)
      lower_one(statement, &statement == &syntax.statements.back());
    if (results_.empty() && !is_weighted()) {
      workspace_.at(syntax.statements.empty() ? 0 : syntax.statements.back().where)
          .refuse("the model has no result; end it with an expression, or write 'out name = ...'");
    }
  }

  const Roll& roll() const { return results_.roll(); }

  Program finish() && {
    std::vector<Result> results = results_.finish(integral_);
    Program draft = std::move(builder_).finish();
    draft.results = std::move(results);
    draft.reports = roll().reports;
    draft.histograms = roll().histograms;
    if (is_weighted()) draft.log_weight = static_cast<int>(draft.results.size()) - 1;
    draft.has_evidence = is_weighted();
    draft.is_integral = !is_weighted() && !integral_.variables().empty();
    draft.variables = integral_.variables();
    return draft;
  }

 private:
  using Kind = Statement::Kind;
  using Role = Binding::Role;

  bool is_weighted() { return expressions_.guards().is_weighted(); }

  void lower_one(const Statement& statement, bool is_last) {
    const Kind kind = statement.kind;
    workspace_.at(statement.where);
    if (kind == Kind::kParam || kind == Kind::kConst) {
      declare(statement.name, parameter(statement));
    } else if (kind == Kind::kData || kind == Kind::kMatrixData) {
      declare(statement.name, data(statement));
    } else if (kind == Kind::kOver) {
      declare(statement.name, over(statement));
    } else if (kind == Kind::kDef) {
      scope_.define_function(statement);
    } else if (kind == Kind::kExpression && is_last && !results_.has_outs()) {
      results_.add_out(statement);
    } else {
      Block(expressions_, &results_).lower(statement);
    }
  }

  void declare(const Name& name, Binding binding) {
    if (const Binding* other = scope_.find(name)) {
      workspace_.at(name.where).refuse("'{}' is already {}", name.text, other->role_name());
    }
    scope_.define(name.id, std::move(binding));
  }

  Binding parameter(const Statement& statement) {
    const bool is_param = statement.kind == Kind::kParam;
    const Binding binding{expressions_.evaluate(statement.operands[0]),
                          is_param ? Role::kParam : Role::kConst};
    workspace_.at(statement.operands[0].where);
    if (!binding.known())
      workspace_.refuse("{} cannot depend on a draw or on a variable of integration", binding.role_name());

    std::vector<Value> cells =
        binding.array ? binding.array->stored(builder_).cells() : std::vector{binding.value};
    if (!is_param && !all_constant(cells)) workspace_.refuse("a const cannot depend on a param");
    if (const auto setting = inputs_.setting(statement.name.text)) {
      if (binding.array)
        workspace_.refuse("'{}' is a table, and a setting changes only a number", statement.name.text);
      cells[0] = constant(*setting);
    }
    if (is_param) {
      for (Value& cell : cells) cell = workspace_.picked(cell);
      follow(statement, binding.shape(), cells);
    }
    return {binding.array ? as_term({binding.array->shape(), std::move(cells)}) : Term{cells[0]},
            binding.role};
  }

  void follow(const Statement& statement, std::optional<Shape> shape, std::span<Value> cells) {
    const std::string declared(statement.name.text);
    const bool is_data = statement.kind != Kind::kParam;
    if (!inputs_.may_follow(declared, is_data)) return;
    workspace_.at(statement.name.where);
    for (int k = 0; k < std::ssize(cells); ++k) {
      const std::string name = shape ? cell_name(declared, *shape, k) : declared;
      if (const std::optional<double> nudge = inputs_.nudge(declared, name, is_data))
        cells[k] = workspace_.follow({name, declared, cells[k].number}, cells[k], *nudge);
    }
  }

  Binding data(const Statement& statement) {
    const Name& name = statement.name;
    const Data* sent = inputs_.data(name.text);
    workspace_.at(name.where);
    if (sent == nullptr) workspace_.refuse("no data came for '{}'; send it as data", name.text);
    const auto size = static_cast<int>(sent->values.size());
    const auto columns = static_cast<int>(sent->columns);
    const bool is_matrix = statement.kind == Kind::kMatrixData;
    if (is_matrix && columns == 0)
      workspace_.refuse(
          "'{0}' is a matrix, but its data came as one column; send a matrix, or write 'param {0}[]'",
          name.text);
    if (!is_matrix && columns > 1 && columns < size) {
      workspace_.refuse(
          "the data for '{0}' is a {1} by {2} matrix; send one row or column, or write 'param {0}[,]'",
          name.text, size / columns, columns);
    }
    const Shape shape = is_matrix ? Shape{size / columns, columns} : Shape{size};
    std::vector<Value> cells = workspace_.made_from(sent->values, false);
    follow(statement, shape, cells);
    return {as_term({shape, std::move(cells)}), Role::kParam};
  }

  Value range_end(const Expression& expression) {
    const Value end = expressions_.number(expression);
    if (end.known() && std::isnan(end.number)) workspace_.at(expression.where).refuse("this bound is NaN");
    return end;
  }

  Binding over(const Statement& statement) {
    if (statement.indices.size() > 1)
      workspace_.at(statement.indices[1].where).refuse("'over' takes a number or a vector");
    const int size = statement.indices.empty() ? 0 : expressions_.size(statement.indices[0]);
    const Range range{range_end(statement.operands[0]), range_end(statement.operands[1])};
    workspace_.at(statement.name.where);
    const Builder::Naming naming(builder_, statement.name.text);
    if (size == 0) return {{integral_.add_number(statement.name.text, range)}, Role::kOver};
    return {as_term(integral_.add_vector(statement.name.text, range, size)), Role::kOver};
  }

  const Inputs& inputs_;
  Workspace& workspace_;
  Builder builder_;
  Scope scope_;
  Expressions expressions_;
  Integral integral_;
  Results results_;
};

}  // namespace

Program lower(const Syntax& syntax, const Inputs& inputs, Workspace& workspace) {
  const Workspace untouched = workspace;
  try {
    return TopLevel(syntax, inputs, workspace, Builder::Use::kProgram).finish();
  } catch (const TooLong&) {
    if (!has_out_in_loop(syntax.statements)) throw;
  }
  workspace = untouched;
  const Roll roll = TopLevel(syntax, inputs, workspace, Builder::Use::kSurvey).roll();
  workspace.renew_limits();  // It keeps the values that the roll's reports read.
  return TopLevel(syntax, inputs, workspace, Builder::Use::kProgram, &roll).finish();
}

}  // namespace mcpi::model
