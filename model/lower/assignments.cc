// The part of Block that sets variables, tables, rows and cells.
#include <utility>

#include "model/lower/block.h"
#include "model/lower/tables.h"

namespace mcpi::model {

void Block::assign(const Statement& statement) {
  const Name& name = statement.name;
  const Builder::Naming naming(builder_, name.text);
  Binding* binding = scope_.find(name);
  if (binding == nullptr) {
    if (statement.update || !statement.indices.empty()) scope_.refuse_unknown(name, {});
    define(name.id, expressions_.evaluate(statement.operands[0]));
  } else if (scope_.is_above_function(name)) {
    workspace_.refuse("a function may read '{}', which is above it, but not set it; use another name",
                      name.text);
  } else if (binding->role != Binding::Role::kVariable) {
    workspace_.refuse("'{}' is {}, and cannot be changed", name.text, binding->role_name());
  } else if (!statement.indices.empty()) {
    assign_part(statement, *binding);
  } else if (binding->array) {
    assign_table(statement, *binding, *binding->array);
  } else {
    assign_number(statement, *binding);
  }
}

void Block::define(int id, Term term) {
  scope_.define(
      id, {expressions_.independent(std::move(term)), Binding::Role::kVariable, guards_.level(), &builder_});
}

Term Block::updated(const Statement& statement, const Term& old) {
  const Term value = expressions_.evaluate(statement.operands[0]);
  return statement.update ? expressions_.combine(*statement.update, old, value) : value;
}

// The fresh value where the guards hold, and elsewhere the old one, which is read only if there is such a
// place.
Term Block::masked(const Binding& target, const Term& fresh, const std::function<Term()>& old) {
  const Value mask = guards_.mask(target.level);
  if (mask.is(1)) return fresh;
  return cellwise(builder_, {{mask}, fresh, old()},
                  [&b = builder_](auto x) { return b.select(x[0], x[1], x[2]); });
}

void Block::assign_number(const Statement& statement, Binding& target) {
  const Term fresh = updated(statement, {target.value});
  if (fresh.array) {
    workspace_.at(statement.operands[0].where)
        .refuse("'{0}' is a number, and cannot become {1}; start it as a table, as in {0} = zeros(n) + 1",
                statement.name.text, describe(fresh.array->shape()));
  }
  target.value = guards_.masked(target.level, fresh.value, target.value);
}

void Block::assign_table(const Statement& statement, Binding& target, Array& table) {
  Term fresh = updated(statement, as_term(table));
  workspace_.at(statement.operands[0].where);
  if (!fresh.array || fresh.array->shape() != table.shape()) {
    workspace_.refuse("'{}' must keep its shape, as {}{}", statement.name.text, describe(table.shape()),
                      fresh.array ? "" : "; to fill it, write zeros(n) + x");
  }
  // The copy is needless, but checkpoints know the listings that have it.
  if (statement.operands[0].kind == Expression::Kind::kName && !statement.update)
    fresh = expressions_.independent(std::move(fresh));
  const Term kept = masked(target, fresh, [&] { return as_term(table); });
  if (kept.array) table.assign(builder_, *kept.array);
}

void Block::assign_part(const Statement& statement, const Binding& target) {
  Array& table = expressions_.array_named(statement.name);
  const Shape shape = table.shape();
  const std::vector<Subscript> subscripts = expressions_.subscripts(shape, statement.name, statement.indices);
  const auto read = [&] { return expressions_.pick(table, subscripts); };
  const bool is_row = std::ssize(subscripts) < shape.rank();
  const Shape row{.rows = shape.columns};

  Term fresh = updated(statement, statement.update ? read() : Term());
  if (fresh.array && (!is_row || fresh.array->shape() != row)) {
    workspace_.at(statement.operands[0].where)
        .refuse("this is {}, where {} is needed", describe(fresh.array->shape()),
                is_row ? describe(row) : "a number");
  }
  fresh = masked(target, fresh, read);
  const Position at = expressions_.position(shape, subscripts);
  if (!is_row) {
    table.set(builder_, at, fresh.value);
    return;
  }
  // The new row may be made from any of the old cells.
  fresh = expressions_.independent(std::move(fresh));
  const bool written_out =
      is_written_out(builder_, row.rows, fresh.known() && at.row.is_constant() && table.is_list());
  if (!written_out) table.move_to_memory(builder_);
  for_each_cell(builder_, row, written_out, [&](Position k) {
    table.set(builder_, {at.row, k.row}, fresh.array ? fresh.array->cell(builder_, k) : fresh.value);
  });
}

}  // namespace mcpi::model
