// The language's tables, as the checker sees them.
#pragma once

#include <span>
#include <vector>

#include "model/ir/builder.h"

namespace mcpi::model {

struct Shape {
  int rows = 0;
  int columns = 0;  // 0 unless it is a matrix.

  int rank() const { return columns == 0 ? 1 : 2; }
  int size() const { return columns == 0 ? rows : rows * columns; }
  bool operator==(const Shape&) const = default;
};

// An index from 1, and where it was written.
struct Subscript {
  Value value;
  int where = 0;
};

// It is a list of Values, at no cost to a sample, for as long as its indices are known. The program gets a
// table for it only when a loop or a draw picks the cell.
class Array {
 public:
  Array(Shape shape, std::vector<Value> cells);  // Row by row.
  Array(Shape shape, int writable_table) : shape_(shape), table_(writable_table) {}

  Shape shape() const { return shape_; }
  bool known() const { return !in_memory() && computed_cells_ == 0; }
  bool in_memory() const { return cells_.empty(); }
  const std::vector<Value>& cells() const { return cells_; }  // Empty once it is in memory.

  // There must be a subscript for each of the shape's dimensions.
  Value read(Builder& builder, std::span<const Subscript> subscripts);
  void write(Builder& builder, std::span<const Subscript> subscripts, Value value);

  // Later writes to either array do not reach the other.
  Array copy(Builder& builder);
  void assign(Builder& builder, Array& same_shape);

  // Must come before a loop that writes to it.
  void move_to_memory(Builder& builder);

 private:
  Value offset_of(Builder& builder, std::span<const Subscript> subscripts) const;
  int table(Builder& builder);
  void copy_to(Builder& builder, int writable_table);

  Shape shape_;
  std::vector<Value> cells_;
  int computed_cells_ = 0;
  int table_ = -1;  // Where it is in memory; otherwise a copy of the cells as they are now, if one was made.
};

}  // namespace mcpi::model
