#include "model/lower/statements.h"

#include <algorithm>
#include <cmath>
#include <string>
#include <utility>

#include "model/lower/expressions.h"
#include "model/lower/integral.h"
#include "model/lower/scope.h"

namespace mcpi::model {
namespace {

constexpr std::string_view kUnnamedResult = "result";

class Statements {
 public:
  Statements(const Syntax& syntax, const Inputs& inputs, Workspace& workspace)
      : syntax_(syntax),
        inputs_(inputs),
        workspace_(workspace),
        builder_(workspace),
        scope_(workspace, syntax.names),
        expressions_(builder_, scope_),
        integral_(builder_) {}

  Program run() && {
    for (const Statement& statement : syntax_.statements) lower_one(statement);
    if (outs_.empty()) {
      workspace_.at(syntax_.statements.empty() ? 0 : syntax_.statements.back().where)
          .refuse("the model has no result; end it with an expression, or write 'out name = ...'");
    }
    std::vector<Result> results;
    for (const auto& [name, integrand, where] : outs_) {
      workspace_.at(where);
      const Value value = integral_.weighted(integrand);
      if (value.known() && !std::isfinite(value.number)) {
        workspace_.refuse("'{}' is {} in every sample", name, std::isnan(value.number) ? "NaN" : "infinite");
      }
      results.push_back({name, builder_.register_of(value)});
    }
    Program draft = std::move(builder_).finish();
    draft.results = std::move(results);
    draft.reports = std::move(reports_);
    draft.variables = integral_.variables();
    return draft;
  }

 private:
  using Kind = Statement::Kind;
  using Role = Binding::Role;

  struct Out {
    std::string name;
    Value integrand;
    int where = 0;
  };

  void lower_one(const Statement& statement) {
    workspace_.at(statement.where).spend(1);
    switch (statement.kind) {
      case Kind::kExpression: last_expression(statement); break;
      case Kind::kAssign: assign(statement); break;
      case Kind::kParam:
      case Kind::kConst: declare(statement.name, parameter(statement)); break;
      case Kind::kData: declare(statement.name, data(statement.name)); break;
      case Kind::kOver: declare(statement.name, over(statement)); break;
      case Kind::kFor: loop(statement); break;
      case Kind::kOut: out(statement); break;
      case Kind::kReport: report(statement); break;
    }
  }

  Binding number_or_array(Role role, const Expression& expression) {
    if (expressions_.is_array(expression)) return {.role = role, .array = expressions_.array(expression)};
    return {.role = role, .value = expressions_.number(expression)};
  }

  void declare(const Name& name, Binding binding) {
    if (const Binding* other = scope_.find(name)) {
      workspace_.at(name.where).refuse("'{}' is already {}", name.text, other->role_name());
    }
    scope_.define(name, std::move(binding));
  }

  Binding parameter(const Statement& statement) {
    const bool is_param = statement.kind == Kind::kParam;
    Binding binding = number_or_array(is_param ? Role::kParam : Role::kConst, statement.operands[0]);
    workspace_.at(statement.operands[0].where);
    if (!binding.known())
      workspace_.refuse("{} cannot depend on a draw or on a variable of integration", binding.role_name());

    std::vector<Value> cells = binding.array ? binding.array->cells() : std::vector{binding.value};
    if (!is_param && !std::ranges::all_of(cells, &Value::is_constant))
      workspace_.refuse("a const cannot depend on a param");
    if (const auto setting = inputs_.setting(statement.name.text)) {
      if (binding.array)
        workspace_.refuse("'{}' is a table, and a setting changes only a number", statement.name.text);
      cells[0] = constant(*setting);
    }
    if (is_param) {
      for (Value& cell : cells) cell = workspace_.bound(cell.number);
    }
    if (!binding.array) return {.role = binding.role, .value = cells[0]};
    return {.role = binding.role, .array = Array(binding.array->shape(), std::move(cells))};
  }

  Binding data(const Name& name) {
    const std::vector<double>* numbers = inputs_.data(name.text);
    if (numbers == nullptr) {
      workspace_.at(name.where).refuse("no data came for '{}'; send it as data", name.text);
    }
    std::vector<Value> cells;
    cells.reserve(numbers->size());
    for (const double number : *numbers) cells.push_back(workspace_.bound(number));
    return {.role = Role::kParam,
            .array = Array({.rows = static_cast<int>(numbers->size())}, std::move(cells))};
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
    if (size == 0) return {.role = Role::kOver, .value = integral_.add_number(statement.name.text, range)};
    return {.role = Role::kOver, .array = integral_.add_vector(statement.name.text, range, size)};
  }

  void assign(const Statement& statement) {
    const Name& name = statement.name;
    Binding* binding = scope_.find(name);
    if (binding == nullptr) {
      if (statement.update || !statement.indices.empty()) scope_.refuse_unknown(name, {});
      scope_.define(name, number_or_array(Role::kVariable, statement.operands[0]));
    } else if (binding->role != Role::kVariable) {
      workspace_.refuse("'{}' is {}, and cannot be changed", name.text, binding->role_name());
    } else if (!statement.indices.empty()) {
      assign_cell(statement);
    } else if (binding->array) {
      assign_array(statement, *binding->array);
    } else {
      binding->value = updated(statement, binding->value);
    }
  }

  Value updated(const Statement& statement, Value old) {
    const Value value = expressions_.number(statement.operands[0]);
    if (!statement.update) return value;
    workspace_.at(statement.update->where);
    return builder_.apply(statement.update->op, old, value);
  }

  void assign_cell(const Statement& statement) {
    const std::vector<Subscript> position = expressions_.subscripts(statement.name, statement.indices);
    const Value old =
        statement.update ? expressions_.array_named(statement.name).read(builder_, position) : Value();
    const Value value = updated(statement, old);
    expressions_.array_named(statement.name).write(builder_, position, value);
  }

  void assign_array(const Statement& statement, Array& target) {
    const std::string_view name = statement.name.text;
    if (statement.update)
      workspace_.refuse("'{0}' is a table; change one cell at a time, as in {0}[i]", name);
    Array source = expressions_.array(statement.operands[0]);
    if (source.shape() != target.shape())
      workspace_.at(statement.operands[0].where).refuse("'{}' must keep its shape", name);
    target.assign(builder_, source);
  }

  void loop(const Statement& statement) {
    const auto survey = [&](Footprint& footprint) {
      for (const Statement& inner : statement.body) footprint.add(inner);
    };
    const auto body = [&] {
      for (const Statement& inner : statement.body) lower_one(inner);
    };
    expressions_.lower({statement.name, statement.operands, survey, body});
  }

  void last_expression(const Statement& statement) {
    const Value value = expressions_.number(statement.operands[0]);
    if (&statement != &syntax_.statements.back() || !outs_.empty()) {
      workspace_.at(statement.where)
          .refuse(
              "this value is not used; to make it a result, write 'out name = ...', or to continue the line "
              "above, put both in brackets");
    }
    outs_.push_back({std::string(kUnnamedResult), value, statement.where});
  }

  void out(const Statement& statement) {
    std::string name = expressions_.result_name(statement.name, statement.indices);
    const Value value = expressions_.number(statement.operands[0]);
    scope_.add_result(statement.name, name, static_cast<int>(outs_.size()));
    outs_.push_back({std::move(name), value, statement.operands[0].where});
  }

  void report(const Statement& statement) {
    Report report{.name = expressions_.result_name(statement.name, statement.indices)};
    Builder formula(workspace_);
    report.value = formula.register_of(Expressions(formula, scope_, &report).number(statement.operands[0]));
    if (report.results.empty()) {
      workspace_.at(statement.operands[0].where)
          .refuse("a report must take the mean of a result, as in mean(a)");
    }
    scope_.add_result(statement.name, report.name, std::nullopt);
    Program program = std::move(formula).finish();
    report.code = std::move(program.code);
    report.registers = static_cast<int>(program.registers.size());
    reports_.push_back(std::move(report));
  }

  const Syntax& syntax_;
  const Inputs& inputs_;
  Workspace& workspace_;
  Builder builder_;
  Scope scope_;
  Expressions expressions_;
  Integral integral_;
  std::vector<Out> outs_;
  std::vector<Report> reports_;
};

}  // namespace

Program lower(const Syntax& syntax, const Inputs& inputs, Workspace& workspace) {
  return Statements(syntax, inputs, workspace).run();
}

}  // namespace mcpi::model
