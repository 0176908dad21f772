#include "model/lower/cholesky.h"

#include <algorithm>
#include <cmath>

namespace mcpi::model {
namespace {

// Relative to the variances. It lets a correlation of exactly 1 through despite rounding.
constexpr double kCholeskyTolerance = 1e-12;

std::vector<double> lower_factor(const Workspace& workspace, const std::vector<Value>& cells, std::size_t n) {
  // A difference moves one of a mirrored pair at a time.
  const auto entry = [&](std::size_t i, std::size_t j) {
    const double own = cells[i * n + j].number;
    return workspace.is_nudged() ? (own + cells[j * n + i].number) / 2 : own;
  };
  std::vector<double> lower(n * n);
  for (std::size_t i = 0; i < n; ++i) {
    for (std::size_t j = 0; j <= i; ++j) {
      const double slack =
          kCholeskyTolerance * std::sqrt(std::abs(entry(i, i))) * std::sqrt(std::abs(entry(j, j)));
      if (std::abs(entry(i, j) - entry(j, i)) > slack) {
        workspace.refuse("this matrix is not symmetric: [{0}, {1}] is {2} and [{1}, {0}] is {3}", i + 1,
                         j + 1, entry(i, j), entry(j, i));
      }
      double rest = entry(i, j);
      for (std::size_t k = 0; k < j; ++k) rest -= lower[i * n + k] * lower[j * n + k];
      if (std::abs(rest) <= slack) continue;
      const double factor = i == j ? std::sqrt(rest) : rest / lower[j * n + j];
      if (!std::isfinite(factor)) {
        workspace.refuse("this matrix is not positive semidefinite, as its first {} rows show", i + 1);
      }
      lower[i * n + j] = factor;
    }
  }
  return lower;
}

// The same steps, for a matrix that has passed those checks. An entry that is 0 now may still have a slope,
// and each of a mirrored pair has half of it.
std::vector<Value> traced_factor(Workspace& workspace, const std::vector<Value>& cells,
                                 std::span<const double> numbers, std::size_t n) {
  workspace.spend(n * n * n / 3);
  const auto fold = [&](Op op, Value a, Value b = {}) { return workspace.fold(op, {a, b}); };
  std::vector<Value> lower(n * n);
  for (std::size_t i = 0; i < n; ++i) {
    for (std::size_t j = 0; j <= i; ++j) {
      Value rest = fold(Op::kMultiply, fold(Op::kAdd, cells[i * n + j], cells[j * n + i]), constant(0.5));
      for (std::size_t k = 0; k < j; ++k)
        rest = fold(Op::kSubtract, rest, fold(Op::kMultiply, lower[i * n + k], lower[j * n + k]));
      if (numbers[j * n + j] > 0) {
        lower[i * n + j] = i == j ? fold(Op::kSqrt, rest) : fold(Op::kDivide, rest, lower[j * n + j]);
      } else if (rest.is_traced()) {
        workspace.refuse("this matrix is singular, so its factor has no derivative");
      }
    }
  }
  return lower;
}

}  // namespace

Array cholesky(Workspace& workspace, const Array& matrix) {
  const Shape shape = matrix.shape();
  if (shape.rows != shape.columns) workspace.refuse("'cholesky' needs a square matrix");
  if (!matrix.known()) workspace.refuse("'cholesky' needs a matrix made from constants and params alone");
  const std::size_t n = shape.rows;
  workspace.spend(n * n * (1 + n / 64));
  if (!std::ranges::all_of(matrix.cells(), [](Value cell) { return std::isfinite(cell.number); })) {
    workspace.refuse("this matrix holds a number that is not finite");
  }

  const std::vector<double> numbers = lower_factor(workspace, matrix.cells(), n);
  if (any_traced(matrix.cells())) return {shape, traced_factor(workspace, matrix.cells(), numbers, n)};
  return {shape, workspace.made_from(numbers, all_constant(matrix.cells()))};
}

}  // namespace mcpi::model
