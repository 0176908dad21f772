#include "model/lower/lookup.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "model/lower/tables.h"

namespace mcpi::model {
namespace {

// Up to here, a comparison with each edge is quicker than a search's loads.
constexpr int kFewIntervals = 5;

using ByIndex = std::function<Value(Value)>;  // From 0.

ByIndex cells_of(Builder& builder, const Array& vector) {
  return [&builder, &vector](Value k) { return vector.cell(builder, {k}); };
}

// The interval that holds x, out of `count` of which number k starts at edge(k). The first starts at -inf.
class Interval {
 public:
  Interval(Builder& builder, Value x, int count, const ByIndex& edge, bool known, Seam seam) : b_(builder) {
    if (!known && (count <= kFewIntervals || builder.use() == Builder::Use::kFormula)) {
      for (int k = 1; k < count; ++k) reached_.push_back(b_.seam(seam, Op::kLessEqual, edge(constant(k)), x));
      return;
    }
    for (int left = count; left > 1; left -= left / 2) {
      const bool was_known = index_.known();
      const Value middle = b_.add(index_, constant(std::floor(left / 2.0)));
      index_ = b_.select(b_.seam(seam, Op::kLessEqual, edge(middle), x), middle, index_);
      // An index from a bound number belongs to each sample, even where x does not. So x may be NaN, or be
      // rounded another way on a GPU, without a refusal.
      if (was_known && !index_.known()) index_ = b_.index(b_.add(index_, b_.workspace().bound(1)), count);
    }
  }

  Value pick(const ByIndex& of_interval) const {
    Value chosen = of_interval(index_);
    for (int k = 1; const Value reached : reached_) {
      const Value next = of_interval(constant(k++));
      const bool same = chosen.is_constant() && next.is(chosen.number);  // As even knots' widths are.
      if (!same) chosen = b_.select(reached, next, chosen);
    }
    return chosen;
  }

  // What `of_edge` gives at the interval's start, and how much more at its end.
  std::array<Value, 2> start_and_rise(const ByIndex& of_edge) const {
    std::vector<Value> at_edge;
    at_edge.reserve(reached_.size() + 2);
    for (std::size_t k = 0; k < reached_.size() + 2; ++k)
      at_edge.push_back(of_edge(b_.add(index_, constant(static_cast<double>(k)))));
    const auto at = [&](Value k, std::size_t ahead) {
      return at_edge[(reached_.empty() ? 0 : static_cast<std::size_t>(k.number)) + ahead];
    };
    return {pick([&](Value k) { return at(k, 0); }),
            pick([&](Value k) { return b_.subtract(at(k, 1), at(k, 0)); })};
  }

 private:
  Builder& b_;
  Value index_ = constant(0);   // As the search found it, or else
  std::vector<Value> reached_;  // whether x has reached each interval after the first.
};

// A place among knots.
class Between {
 public:
  Between(Builder& b, Value x, const Array& knots)
      : b_(b),
        level_(knots.shape().rows == 1),
        interval_(b, x, knots.shape().rows - 1, cells_of(b, knots), x.known() && knots.known(), Seam::kKink),
        share_(x) {
    if (level_) return;
    const auto [start, width] = interval_.start_and_rise(cells_of(b, knots));
    const Value share = b.divide(b.subtract(x, start), width);
    share_ = b.seam(Seam::kKink, Op::kMin, b.seam(Seam::kKink, Op::kMax, share, constant(0)), constant(1));
  }

  // In this form no rounding takes a value past a knot's 0.
  Value mix(const ByIndex& at_knot) const {
    if (level_) return b_.unless_nan(share_, at_knot(constant(0)));
    const auto [start, rise] = interval_.start_and_rise(at_knot);
    return b_.add(start, b_.multiply(share_, rise));
  }

 private:
  Builder& b_;
  bool level_;
  Interval interval_;
  Value share_;  // Of the way to the next knot. With only one knot, it serves to pass on a NaN.
};

Value is_finite_and_positive(Builder& b, Value x) {
  const Value finite = b.apply(Op::kLess, x, constant(std::numeric_limits<double>::infinity()));
  return b.multiply(b.apply(Op::kLess, constant(0), x), finite);
}

// Whether the knots are finite and rise. If they are known, it refuses others.
Value check_knots(Builder& b, const Array& knots) {
  if (knots.known()) {
    const std::vector<Value>& cells = knots.cells();
    b.workspace().spend(cells.size() / 16);
    for (std::size_t k = 0; k < cells.size(); ++k) {
      if (std::isfinite(cells[k].number) && (k == 0 || cells[k - 1].number < cells[k].number)) continue;
      b.workspace().refuse("the knots must be finite and rise, but knot {} is {}{}", k + 1, cells[k].number,
                           k == 0 ? "" : fmt::format(", after {}", cells[k - 1].number));
    }
    return constant(1);
  }
  const Shape gaps{.rows = knots.shape().rows - 1};
  Value rising = constant(1);
  const auto compare = [&](Position at) {
    const Value low = knots.cell(b, at);
    const Value gap = b.subtract(knots.cell(b, {b.add(at.row, constant(1))}), low);
    rising = b.multiply(rising, is_finite_and_positive(b, gap));
  };
  for_each_cell(b, gaps, is_written_out(b, gaps.rows, false), compare, &rising);
  return rising;
}

constexpr std::string_view kKnotsRule = "the knots must rise, and be finite";

}  // namespace

Term interpolated(Builder& b, const Term& x, const Array& xs, const Array& ys) {
  if (xs.shape() != ys.shape())
    b.workspace().refuse("there are {} knots, but {} values", xs.shape().rows, ys.shape().rows);
  const std::array tables = {xs.stored(b), ys.stored(b)};
  const auto at = [&b, tables, rising = check_knots(b, tables[0])](std::span<const Value> point) {
    return b.require(Between(b, point[0], tables[0]).mix(cells_of(b, tables[1])), rising, kKnotsRule);
  };
  return cellwise(b, {x}, at, tables);
}

Term interpolated(Builder& b, const Term& x, const Term& y, const Array& xs, const Array& ys,
                  const Array& values) {
  const Shape grid{xs.shape().rows, ys.shape().rows};
  if (values.shape() != grid)
    b.workspace().refuse("these knots need {} of values, not {}", describe(grid), describe(values.shape()));
  const std::array tables = {xs.stored(b), ys.stored(b), values.stored(b)};
  const Value first_rise = check_knots(b, tables[0]);
  const Value rising = b.multiply(first_rise, check_knots(b, tables[1]));
  const auto at = [&b, tables, rising](std::span<const Value> point) {
    const Between rows(b, point[0], tables[0]);
    const Between columns(b, point[1], tables[1]);
    const auto in_column = [&](Value j) {
      return rows.mix([&](Value i) { return tables[2].cell(b, {i, j}); });
    };
    return b.require(columns.mix(in_column), rising, kKnotsRule);
  };
  return cellwise(b, {x, y}, at, tables);
}

Value weighted_choice(Builder& b, const Array& weights, bool conditional) {
  constexpr std::string_view kRule = "the weights must be finite and not negative, and one must be above 0";
  const int count = weights.shape().rows;
  const Array each = weights.stored(b);
  Array sums = running_sums(b, each);
  Value total = sums.cell(b, {constant(count - 1)});
  const Value none_negative = b.apply(Op::kLessEqual, constant(0), reduce(b, Op::kMin, each));
  const Value legal = b.select(none_negative, is_finite_and_positive(b, total), constant(0));
  if (legal.known() && legal.number != 1 && !conditional) b.workspace().refuse("{}", kRule);
  if (sums.known()) {  // As shares, they fit single precision too.
    const auto share = [&](Position at) { return b.divide(sums.cell(b, at), total); };
    sums = Array::tabulate(b, sums.shape(), true, share);
    total = constant(1);
  }

  b.next_coordinate();
  const Value mark = b.multiply(b.draw(Op::kDrawUniform), total);
  const Interval chosen(
      b, mark, count, [&](Value k) { return sums.cell(b, {b.subtract(k, constant(1))}); }, false,
      Seam::kNone);
  return b.require(chosen.pick([&](Value k) { return b.add(k, constant(1)); }), legal, kRule);
}

}  // namespace mcpi::model
