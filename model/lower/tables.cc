#include "model/lower/tables.h"

#include <algorithm>
#include <limits>
#include <optional>
#include <utility>

#include "model/lower/known_product.h"

namespace mcpi::model {
namespace {

// A heavier formula is stored. That bounds the checker's recursion, and the code that a name's uses repeat.
constexpr int kHeaviestFormula = 200;

// `aligned` says whether a cell reads its sources only at its own position.
void add_source(Array::Formula& formula, const Array& source, bool aligned) {
  const Array::Formula* inner = source.formula();
  const bool reads_memory = inner ? inner->reads_memory : source.in_memory();
  formula.weight += inner ? inner->weight : 0;
  formula.known &= source.known();
  formula.reads_memory |= reads_memory;
  formula.aligned &= !reads_memory || (aligned && (!inner || inner->aligned));
}

Array from_formula(Builder& builder, Shape shape, Array::Formula formula) {
  const bool stays = formula.weight <= kHeaviestFormula && !is_written_out(builder, shape.size(), false);
  Array table(shape, std::move(formula));
  return stays ? table : table.stored(builder);
}

// Gives the tables' shape, if there are any. One that repeats a value becomes that number, which costs no
// loads and lets a draw see that its argument is fixed.
std::optional<Shape> line_up(Workspace& workspace, std::vector<Term>& operands) {
  std::optional<Shape> shape;
  for (Term& operand : operands) {
    if (!operand.array) continue;
    if (shape && *shape != operand.array->shape()) {
      workspace.refuse("this works cell by cell, but has {} and {}; '@' multiplies matrices",
                       describe(*shape), describe(operand.array->shape()));
    }
    shape = operand.array->shape();
    workspace.spend(operand.array->cells().size() / 16);
    if (const auto value = operand.array->only_value()) operand = {*value};
  }
  return shape;
}

std::function<Value(Position)> at_each(Builder& builder, std::vector<Term> operands, CellFunction function) {
  return [&builder, operands = std::move(operands), function = std::move(function),
          where = builder.workspace().where()](Position at) {
    std::vector<Value> values;
    values.reserve(operands.size());
    for (const Term& each : operands)
      values.push_back(each.array ? each.array->cell(builder, at) : each.value);
    builder.workspace().at(where);
    return function(values);
  };
}

Value identity_for(Op op) {
  if (op == Op::kMin || op == Op::kMax) return constant(op == Op::kMin ? kInfinity : -kInfinity);
  return constant(op == Op::kAdd ? 0 : 1);
}

// For a formula that reads the source at other positions than its own.
Array rearranged(Builder& builder, Shape shape, const Array& source, std::function<Position(Position)> origin,
                 bool known) {
  Array::Formula formula{.cell = [&builder, source, origin = std::move(origin)](
                                     Position at) { return source.cell(builder, origin(at)); },
                         .known = known};
  add_source(formula, source, false);
  return from_formula(builder, shape, std::move(formula));
}

// The sum over k of left[row, k] * right[k, column], where a vector has only the k.
Value inner_product(Builder& builder, const Array& left, const Array& right, Position at, int where) {
  const Shape terms{.rows = right.shape().rows};
  Value total = constant(0);
  const auto add_term = [&](Position k) {
    const Value a = left.cell(builder, left.shape().rank() == 1 ? k : Position{at.row, k.row});
    const Value b = right.cell(builder, {k.row, at.column});
    builder.workspace().at(where);
    total = builder.add(total, builder.multiply(a, b));
  };
  for_each_cell(builder, terms, is_written_out(builder, terms.rows, false), add_term, &total);
  return total;
}

}  // namespace

std::string describe(Shape shape) {
  if (shape.rank() == 1) return fmt::format("a table of length {}", shape.rows);
  return fmt::format("a {} by {} matrix", shape.rows, shape.columns);
}

Term cellwise(Builder& builder, std::vector<Term> operands, const CellFunction& function,
              std::span<const Array> others) {
  const std::optional<Shape> shape = line_up(builder.workspace(), operands);
  Array::Formula formula{.known = std::ranges::all_of(operands, &Term::known)};
  const bool varies_by_cell = std::ranges::any_of(operands, [](const Term& each) { return !!each.array; });
  for (const Term& operand : operands) {
    if (operand.array) add_source(formula, *operand.array, true);
  }
  for (const Array& other : others) add_source(formula, other, false);
  formula.cell = at_each(builder, std::move(operands), function);
  if (shape && varies_by_cell) return as_term(from_formula(builder, *shape, std::move(formula)));

  const Value value = formula.cell({});
  if (!shape) return {value};
  if (!value.known())
    return as_term(from_formula(builder, *shape, {.cell = [value](Position) { return value; }}));
  builder.workspace().spend_on_cells(shape->size());
  return as_term(Array(*shape, std::vector(shape->size(), value)));
}

Term cellwise_draws(Builder& builder, std::vector<Term> operands, const CellFunction& function) {
  const std::optional<Shape> shape = line_up(builder.workspace(), operands);
  const auto draw = at_each(builder, std::move(operands), function);
  return shape ? as_term(Array::tabulate(builder, *shape, false, draw)) : Term{draw({})};
}

Value reduce(Builder& builder, Op op, const Array& table) {
  const int where = builder.workspace().where();
  Value total = identity_for(op);
  const auto take = [&](Position at) {
    const Value cell = table.cell(builder, at);
    builder.workspace().at(where);
    total = builder.apply(op, total, cell);
  };
  for_each_cell(builder, table.shape(), is_written_out(builder, table.shape().size(), table.known()), take,
                &total);
  return total;
}

Array running_sums(Builder& builder, const Array& vector) {
  Value total = constant(0);
  const auto take = [&](Position at) { return total = builder.add(total, vector.cell(builder, at)); };
  return Array::tabulate(builder, vector.shape(), vector.known(), take, &total);
}

Array row_of(Builder& builder, const Array& matrix, Value row) {
  const auto origin = [row](Position at) { return Position{row, at.row}; };
  return rearranged(builder, {.rows = matrix.shape().columns}, matrix, origin, row.known());
}

Array transposed(Builder& builder, const Array& table) {
  const Shape shape = table.shape();
  if (shape.rank() == 1) return table;
  const auto origin = [](Position at) { return Position{at.column, at.row}; };
  return rearranged(builder, {shape.columns, shape.rows}, table, origin, true);
}

Term matrix_product(Builder& builder, const Array& left, const Array& right) {
  Workspace& workspace = builder.workspace();
  const int where = workspace.where();
  const bool has_rows = left.shape().rank() == 2;
  const bool has_columns = right.shape().rank() == 2;
  const int rows = has_rows ? left.shape().rows : 1;
  const int columns = has_columns ? right.shape().columns : 1;
  if (left.shape().size() / rows != right.shape().rows) {
    workspace.refuse("'@' cannot multiply {} by {}; the left's rows must be as long as the right's columns",
                     describe(left.shape()), describe(right.shape()));
  }
  if (columns > kMaxTableCells / rows)
    workspace.refuse("this product has more than the limit of {} cells", kMaxTableCells);
  const Shape shape = has_rows && has_columns ? Shape{rows, columns} : Shape{rows * columns};

  if (left.known() && right.known()) {
    std::vector<Value> cells =
        known_product(workspace, left.stored(builder).cells(), right.stored(builder).cells(), rows, columns);
    return has_rows || has_columns ? as_term(Array(shape, std::move(cells))) : Term{cells[0]};
  }
  // What is read more than once is worked out first.
  const Array a = has_columns ? left.worth_naming(builder) : left;
  const Array b = has_rows ? right.worth_naming(builder) : right;
  Array::Formula formula{.cell = [&builder, a, b, has_rows, where](Position at) {
    return inner_product(builder, a, b, has_rows ? at : Position{at.column, at.row}, where);
  }};
  if (!has_rows && !has_columns) return {formula.cell({})};
  add_source(formula, a, false);
  add_source(formula, b, false);
  return as_term(from_formula(builder, shape, std::move(formula)));
}

}  // namespace mcpi::model
