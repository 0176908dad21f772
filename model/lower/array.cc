#include "model/lower/array.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "model/ir/arithmetic.h"

namespace mcpi::model {

Array::Array(Shape shape, std::vector<Value> cells)
    : shape_(shape),
      cells_(std::move(cells)),
      computed_cells_(static_cast<int>(std::ranges::count(cells_, Value::Kind::kComputed, &Value::kind))) {}

Value Array::read(Builder& builder, std::span<const Subscript> subscripts) {
  const Value offset = offset_of(builder, subscripts);
  if (offset.is_constant() && !in_memory()) return cells_[static_cast<std::size_t>(offset.number)];
  if (offset.known() && known())
    return builder.workspace().bound(cells_[static_cast<std::size_t>(offset.number)].number);
  return builder.load(table(builder), offset);
}

void Array::write(Builder& builder, std::span<const Subscript> subscripts, Value value) {
  const Value offset = offset_of(builder, subscripts);
  if (offset.is_constant() && !in_memory()) {
    Value& cell = cells_[static_cast<std::size_t>(offset.number)];
    computed_cells_ += static_cast<int>(cell.known()) - static_cast<int>(value.known());
    cell = value;
    table_ = -1;
    return;
  }
  move_to_memory(builder);
  builder.store(table_, offset, value);
}

Array Array::copy(Builder& builder) {
  builder.workspace().spend_on_cells(cells_.size());
  if (!in_memory()) return *this;
  const int other = builder.add_writable_table(shape_.size());
  copy_to(builder, other);
  return {shape_, other};
}

void Array::assign(Builder& builder, Array& same_shape) {
  if (in_memory()) {
    same_shape.copy_to(builder, table_);
  } else {
    *this = same_shape.copy(builder);
  }
}

void Array::move_to_memory(Builder& builder) {
  if (in_memory()) return;
  const int writable = builder.add_writable_table(shape_.size());
  copy_to(builder, writable);
  *this = Array(shape_, writable);
}

// Known subscripts are checked here. The others are checked by the rehearsal, or else as the program runs.
Value Array::offset_of(Builder& builder, std::span<const Subscript> subscripts) const {
  Value offset = constant(0);
  for (std::size_t i = 0; i < subscripts.size(); ++i) {
    const Value from_one = subscripts[i].value;
    const int size = i == 0 ? shape_.rows : shape_.columns;
    const Workspace& workspace = builder.workspace().at(subscripts[i].where);
    if (from_one.known() && std::isnan(checked_index(from_one.number, size))) {
      workspace.refuse("this index is {}, but must be a whole number from 1 to {}", from_one.number, size);
    }
    const Value from_zero =
        from_one.known() ? builder.subtract(from_one, constant(1)) : builder.index(from_one, size);
    offset = i == 0 ? from_zero : builder.add(builder.multiply(offset, constant(size)), from_zero);
  }
  return offset;
}

int Array::table(Builder& builder) {
  if (table_ >= 0) return table_;
  builder.workspace().spend(cells_.size());
  if (known()) {
    table_ = builder.add_known_table(cells_);
  } else {
    table_ = builder.add_writable_table(shape_.size());
    builder.store_once(table_, cells_);
  }
  return table_;
}

void Array::copy_to(Builder& builder, int writable_table) {
  if (computed_cells_ > 0) {
    for (int i = 0; const Value& cell : cells_) builder.store(writable_table, constant(i++), cell);
    return;
  }
  const bool zeros = known() && std::ranges::all_of(cells_, [](Value cell) { return cell.is(0); });
  const Value offset = builder.open_loop(constant(0), constant(shape_.size() - 1));
  builder.store(writable_table, offset, zeros ? constant(0) : builder.load(table(builder), offset));
  builder.close_loop();
}

}  // namespace mcpi::model
