#include "model/lower/sorting.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <utility>

#include "model/ir/arithmetic.h"

namespace mcpi::model {
namespace {

Array sorted_now(Workspace& workspace, const Array& list) {
  const std::vector<Value>& cells = list.cells();
  workspace.spend_on_cells(2 * cells.size());
  std::vector<Value> rising(cells.size(), constant(kNan));
  if (std::ranges::none_of(cells, [](Value cell) { return std::isnan(cell.number); })) {
    rising = cells;
    std::ranges::sort(rising, {}, &Value::number);
  }
  if (all_constant(cells)) return {list.shape(), std::move(rising)};
  Dependence any = workspace.dependence_of_all(cells);
  any.bends |= any.slides;
  for (Value& cell : rising) cell = workspace.picked(cell, any);
  return {list.shape(), std::move(rising)};
}

// Batcher's merge exchange (Knuth, volume 3, algorithm 5.2.2M): the pairs of cells to put in order, whatever
// they hold. There are about n log2(n)^2 / 4.
std::vector<Value> exchanges(int n) {
  std::vector<Value> pairs;
  const int top = static_cast<int>(std::bit_ceil(static_cast<unsigned>(n))) / 2;
  for (int p = top; p > 0; p /= 2) {
    for (int q = top, r = 0, d = p; d > 0; d = q - p, q /= 2, r = p) {
      for (int i = 0; i + d < n; ++i) {
        if ((i & p) == r) pairs.insert(pairs.end(), {constant(i), constant(i + d)});
      }
    }
  }
  return pairs;
}

}  // namespace

Array sorted(Builder& builder, const Array& vector) {
  Workspace& workspace = builder.workspace();
  if (vector.known()) return sorted_now(workspace, vector.stored(builder));
  const int n = vector.shape().rows;
  if (n > kMaxSortedCells)
    workspace.refuse("this sorts more than the limit of {} cells in each sample", kMaxSortedCells);
  if (n == 1) return vector;

  std::vector<Value> pairs = exchanges(n);
  workspace.spend_on_cells(pairs.size());
  const Shape steps{.rows = static_cast<int>(pairs.size()) / 2};
  const Array network({steps.rows, 2}, std::move(pairs));
  const bool written_out = is_written_out(builder, n, false);
  Array cells =
      Array::tabulate(builder, vector.shape(), false, [&](Position at) { return vector.cell(builder, at); });
  for_each_cell(builder, steps, written_out, [&](Position step) {
    const Position low{network.cell(builder, {step.row, constant(0)})};
    const Position high{network.cell(builder, {step.row, constant(1)})};
    const Value a = cells.cell(builder, low);
    const Value b = cells.cell(builder, high);
    cells.set(builder, low, builder.apply(Op::kMin, a, b));
    cells.set(builder, high, builder.apply(Op::kMax, a, b));
  });
  return cells;
}

}  // namespace mcpi::model
