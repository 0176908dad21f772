// The language's tables, as the checker sees them.
#pragma once

#include <functional>
#include <memory>
#include <optional>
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

// Both count from 0, and are in range or NaN.
struct Position {
  Value row;
  Value column = constant(0);
};

// Whether work on so many cells is written out, rather than kept as a loop.
bool is_written_out(const Builder& builder, int cells, bool known);

// Calls `visit` for each position in row order, or once in a loop that carries `total`.
void for_each_cell(Builder& builder, Shape shape, bool written_out,
                   const std::function<void(Position)>& visit, Value* total = nullptr);

// A table is in one of three states.
//  - A list of Values, at no cost to a sample for as long as its indices are known. The program gets a table
//  for
//    it only when a loop or a draw picks the cell.
//  - In memory: a writable table of the program.
//  - A formula for its cells, so that sum((y - m)^2) is one loop and stores nothing.
//
// Copies of an Array share their cells, so one that reads memory lasts only until the next write.
class Array {
 public:
  struct Formula {
    std::function<Value(Position)> cell;
    int weight = 1;  // The formulas that make it up.
    bool known = false;
    bool reads_memory = false;
    bool aligned = true;  // Whether each cell reads memory only at its own position.
  };

  Array(Shape shape, std::vector<Value> cells);  // Row by row.
  Array(Shape shape, int writable_table);
  Array(Shape shape, Formula formula);

  // Works each cell out once, in row order, as draws need.
  static Array tabulate(Builder& builder, Shape shape, bool known, const std::function<Value(Position)>& cell,
                        Value* total = nullptr);

  Shape shape() const { return shape_; }
  bool known() const;
  bool is_list() const { return !state_->cells.empty(); }
  bool in_memory() const { return !is_list() && !state_->formula; }
  const Formula* formula() const {
    const std::optional<Formula>& own = state_->formula;
    return own ? &*own : nullptr;
  }
  const std::vector<Value>& cells() const { return state_->cells; }  // Of a list.
  std::optional<Value> only_value() const;                           // Of a list that repeats one.

  Value cell(Builder& builder, Position position) const;
  void set(Builder& builder, Position position, Value value);
  int table(Builder& builder) const;  // Not of a formula.

  Array stored(Builder& builder) const;        // No longer a formula.
  Array worth_naming(Builder& builder) const;  // The same, unless the formula saves much memory and lasts.
  Array independent(Builder& builder) &&;      // Also, later writes to any other array do not reach it.
  void assign(Builder& builder, const Array& same_shape);

  // Must come before a loop that writes to it.
  void move_to_memory(Builder& builder);

 private:
  struct State {
    std::vector<Value> cells;
    int computed_cells = 0;
    int table =
        -1;  // Where it is in memory; for a list, a copy of its cells as they are now, if one was made.
    std::optional<Formula> formula;
  };

  Value offset_of(Builder& builder, Position position) const;
  Array copy(Builder& builder) const;
  void copy_to(Builder& builder, int writable_table) const;

  Shape shape_;
  std::shared_ptr<State> state_;
};

// What an expression gives: a number, or a table.
struct Term {
  Value value;
  std::optional<Array> array;  // In place of the value.

  bool known() const { return array ? array->known() : value.known(); }
  std::optional<Shape> shape() const { return array ? std::optional(array->shape()) : std::nullopt; }
};

inline Term as_term(Array array) { return {.array = std::move(array)}; }

}  // namespace mcpi::model
