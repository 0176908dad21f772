#include "model/lower/known_product.h"

#include <Eigen/Core>
#include <algorithm>

namespace mcpi::model {
namespace {

using Matrix = Eigen::Matrix<double, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

Matrix numbers_of(std::span<const Value> cells, Eigen::Index rows) {
  Matrix matrix(rows, std::ssize(cells) / rows);
  std::ranges::transform(cells, matrix.data(), &Value::number);
  return matrix;
}

// Eigen's would leave no trace.
std::vector<Value> traced_product(Workspace& workspace, std::span<const Value> left,
                                  std::span<const Value> right, std::size_t rows, std::size_t columns) {
  workspace.spend(left.size() * columns);
  const std::size_t inner = right.size() / columns;
  std::vector<Value> cells(rows * columns);
  for (std::size_t cell = 0; cell < cells.size(); ++cell) {
    for (std::size_t k = 0; k < inner; ++k) {
      const Value term = workspace.fold(
          Op::kMultiply, {left[cell / columns * inner + k], right[k * columns + cell % columns]});
      cells[cell] = workspace.fold(Op::kAdd, {cells[cell], term});
    }
  }
  return cells;
}

}  // namespace

std::vector<Value> known_product(Workspace& workspace, std::span<const Value> left,
                                 std::span<const Value> right, int rows, int columns) {
  workspace.spend((left.size() * columns + right.size()) / 16);
  workspace.spend_on_cells(static_cast<std::size_t>(rows) * columns);
  if (any_traced(left) || any_traced(right)) return traced_product(workspace, left, right, rows, columns);
  // Eigen's blocked product would order its sums by the machine's caches, and checkpoints know the values'
  // bits.
  const Matrix product = numbers_of(left, rows).lazyProduct(numbers_of(right, std::ssize(right) / columns));
  return workspace.made_from({product.data(), product.data() + product.size()},
                             all_constant(left) && all_constant(right));
}

}  // namespace mcpi::model
