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

}  // namespace

std::vector<Value> known_product(Workspace& workspace, std::span<const Value> left,
                                 std::span<const Value> right, int rows, int columns) {
  workspace.spend((left.size() * columns + right.size()) / 16);
  workspace.spend_on_cells(static_cast<std::size_t>(rows) * columns);
  // Eigen's blocked product would order its sums by the machine's caches, and checkpoints know the values'
  // bits.
  const Matrix product = numbers_of(left, rows).lazyProduct(numbers_of(right, std::ssize(right) / columns));
  return workspace.made_from({product.data(), product.data() + product.size()},
                             all_constant(left) && all_constant(right));
}

}  // namespace mcpi::model
