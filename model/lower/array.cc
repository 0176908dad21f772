#include "model/lower/array.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace mcpi::model {
namespace {

// So few cells stay in registers, as the vectors and matrices of three dimensions do.
constexpr int kFewCells = 10;

// Up to here, storing a named table costs less than working it out at each use.
constexpr int kCheaplyStoredCells = 1'024;

// A program must be the same for any params. A report need not be, and has no memory to load from.
bool picks_now(const Builder& builder, Value offset) {
  return offset.is_constant() || (offset.known() && builder.use() == Builder::Use::kFormula);
}

void repeat(Builder& builder, int count, bool written_out, Value* total,
            const std::function<void(Value)>& body) {
  if (written_out) {
    for (int i = 0; i < count; ++i) body(constant(i));
    return;
  }
  std::vector<Builder::Carried> carried;
  if (total != nullptr) *total = carried.emplace_back(builder.carry(*total)).value;
  body(builder.open_loop(constant(0), constant(count - 1)));
  if (total != nullptr) carried[0].next = std::exchange(*total, carried[0].value);
  builder.close_loop(carried);
}

}  // namespace

bool is_written_out(const Builder& builder, int cells, bool known) {
  return known || cells <= kFewCells || builder.use() == Builder::Use::kFormula;
}

void for_each_cell(Builder& builder, Shape shape, bool written_out,
                   const std::function<void(Position)>& visit, Value* total) {
  if (written_out) builder.workspace().spend(shape.size());
  repeat(builder, shape.rows, written_out, total, [&](Value row) {
    if (shape.rank() == 1) {
      visit({row});
    } else {
      repeat(builder, shape.columns, written_out, total, [&](Value column) { visit({row, column}); });
    }
  });
}

Array::Array(Shape shape, std::vector<Value> cells) : shape_(shape), state_(std::make_shared<State>()) {
  state_->computed_cells = static_cast<int>(std::ranges::count(cells, Value::Kind::kComputed, &Value::kind));
  state_->cells = std::move(cells);
}

Array::Array(Shape shape, int writable_table)
    : shape_(shape), state_(std::make_shared<State>(State{.table = writable_table})) {}

Array::Array(Shape shape, Formula formula)
    : shape_(shape), state_(std::make_shared<State>(State{.formula = std::move(formula)})) {}

Array Array::tabulate(Builder& builder, Shape shape, bool known, const std::function<Value(Position)>& cell,
                      Value* total) {
  if (is_written_out(builder, shape.size(), known)) {
    builder.workspace().spend_on_cells(shape.size());
    std::vector<Value> cells;
    cells.reserve(shape.size());
    for_each_cell(builder, shape, true, [&](Position at) { cells.push_back(cell(at)); });
    return {shape, std::move(cells)};
  }
  Array filled(shape, builder.add_writable_table(shape.size()));
  for_each_cell(builder, shape, false, [&](Position at) { filled.set(builder, at, cell(at)); }, total);
  return filled;
}

bool Array::known() const { return formula() ? formula()->known : is_list() && state_->computed_cells == 0; }

std::optional<Value> Array::only_value() const {
  const auto is_first = [this](Value cell) {
    const Value first = cells().front();
    return cell.kind == first.kind && cell.id == first.id && cell.number == first.number;
  };
  return is_list() && std::ranges::all_of(cells(), is_first) ? std::optional(cells().front()) : std::nullopt;
}

Value Array::cell(Builder& builder, Position position) const {
  // A known formula is worked out before the run, not in it.
  if (formula() && known() && !(position.row.known() && position.column.known()))
    *state_ = std::move(*stored(builder).state_);
  if (formula()) return formula()->cell(position);

  const Value offset = offset_of(builder, position);
  if (offset.known() && std::isnan(offset.number)) return offset;
  if (offset.kind == Value::Kind::kBound && known()) {
    Workspace& workspace = builder.workspace();
    return workspace.picked(
        cells()[static_cast<std::size_t>(offset.number)],
        workspace.dependence_of_all(cells()) | workspace.trace().dependence(offset).stepped());
  }
  if (picks_now(builder, offset) && is_list()) return cells()[static_cast<std::size_t>(offset.number)];
  return builder.load(table(builder), offset);
}

void Array::set(Builder& builder, Position position, Value value) {
  const Value offset = offset_of(builder, position);
  if (picks_now(builder, offset) && is_list()) {
    if (state_.use_count() > 1) *this = copy(builder);
    Value& cell = state_->cells[static_cast<std::size_t>(offset.number)];
    state_->computed_cells += static_cast<int>(cell.known()) - static_cast<int>(value.known());
    cell = value;
    state_->table = -1;
    return;
  }
  move_to_memory(builder);
  builder.store(state_->table, offset, value);
}

int Array::table(Builder& builder) const {
  if (state_->table >= 0) return state_->table;
  builder.workspace().spend(cells().size());
  if (known()) {
    state_->table = builder.add_known_table(cells());
  } else {
    state_->table = builder.add_writable_table(shape_.size());
    builder.store_once(state_->table, cells());
  }
  return state_->table;
}

Array Array::stored(Builder& builder) const {
  return formula() ? tabulate(builder, shape_, known(), formula()->cell) : *this;
}

Array Array::worth_naming(Builder& builder) const {
  const bool stays = formula() && !known() && !formula()->reads_memory && shape_.size() > kCheaplyStoredCells;
  return stays ? *this : stored(builder);
}

Array Array::independent(Builder& builder) && {
  if (formula()) return worth_naming(builder);
  return state_.use_count() == 1 ? std::move(*this) : copy(builder);
}

void Array::assign(Builder& builder, const Array& same_shape) {
  const Formula* source = same_shape.formula();
  if (!in_memory()) {
    *this = source ? same_shape.worth_naming(builder) : same_shape.copy(builder);
  } else {
    (source && !source->aligned ? same_shape.stored(builder) : same_shape).copy_to(builder, state_->table);
  }
}

void Array::move_to_memory(Builder& builder) {
  if (in_memory()) return;
  const int writable = builder.add_writable_table(shape_.size());
  copy_to(builder, writable);
  *this = Array(shape_, writable);
}

Value Array::offset_of(Builder& builder, Position position) const {
  if (shape_.rank() == 1) return position.row;
  return builder.add(builder.multiply(position.row, constant(shape_.columns)), position.column);
}

Array Array::copy(Builder& builder) const {
  builder.workspace().spend_on_cells(cells().size());
  Array other = *this;
  other.state_ = std::make_shared<State>(*state_);
  if (in_memory()) {
    other.state_->table = builder.add_writable_table(shape_.size());
    copy_to(builder, other.state_->table);
  }
  return other;
}

void Array::copy_to(Builder& builder, int writable_table) const {
  if (formula()) {
    Array target(shape_, writable_table);
    for_each_cell(builder, shape_, false, [&](Position at) { target.set(builder, at, cell(builder, at)); });
  } else if (state_->computed_cells > 0) {
    for (int i = 0; const Value& cell : cells()) builder.store(writable_table, constant(i++), cell);
  } else {
    const bool zeros = known() && std::ranges::all_of(cells(), [](Value cell) { return cell.is(0); });
    repeat(builder, shape_.size(), false, nullptr, [&](Value offset) {
      builder.store(writable_table, offset, zeros ? constant(0) : builder.load(table(builder), offset));
    });
  }
}

}  // namespace mcpi::model
