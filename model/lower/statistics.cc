#include "model/lower/statistics.h"

#include <array>
#include <cmath>

#include "model/ir/arithmetic.h"
#include "model/lower/expressions.h"
#include "model/lower/tables.h"

namespace mcpi::model {
namespace {

constexpr auto kStatisticNames = std::to_array<std::string_view>(
    {"mean", "sd", "variance", "covariance", "correlation", "quantile", "median", "shortfall", "histogram"});

// A number or a table that is fixed before the run.
Term known_term(const Expression& expression, std::string_view what, Expressions& formula) {
  Term term = formula.evaluate(expression);
  if (!term.known())
    formula.builder().workspace().at(expression.where).refuse("{} cannot depend on a statistic", what);
  if (term.array) term.array = term.array->stored(formula.builder());
  return term;
}

double known_number(const Expression& expression, std::string_view what, Expressions& formula) {
  const Term term = known_term(expression, what, formula);
  Workspace& workspace = formula.builder().workspace().at(expression.where);
  if (term.array) workspace.refuse("{} is a number, not a table", what);
  return term.value.number;
}

void check_share(double share, const Workspace& workspace) {
  if (share > 0 && share < 1) return;
  workspace.refuse(
      "p is {}, but must lie between 0 and 1{}", share,
      share > 1 && share < 100 ? fmt::format("; for {}%, write {:.12g}", share, share / 100) : "");
}

ValueRange histogram_range(const Expression& low, const Expression& high, int bins, Expressions& formula) {
  const ValueRange range{known_number(low, "a histogram's range", formula),
                         known_number(high, "a histogram's range", formula)};
  Workspace& workspace = formula.builder().workspace().at(low.where);
  const double width = (range.high - range.low) / bins;
  if (!(range.low < range.high) || !std::isfinite(width))
    workspace.refuse("this range is {} to {}, but must be finite and rise", range.low, range.high);
  if (!std::isnormal(width) || range.low + width == range.low || range.high - width == range.high)
    workspace.refuse("this range is too narrow for {} bins", bins);
  return range;
}

}  // namespace

std::span<const std::string_view> Statistics::names() { return kStatisticNames; }

Term Statistics::call(const Expression& call, Expressions& formula) {
  using enum Statistic::Kind;
  const std::string_view name = call.name.text;
  if (name == "mean") return of_one(call, kMean, formula);
  if (name == "sd") return of_one(call, kDeviation, formula);
  if (name == "variance") return of_one(call, kCovariance, formula);
  if (name == "median") return of_one(call, kQuantile, formula);
  if (name == "covariance") return of_two(call, kCovariance, formula);
  if (name == "correlation") return of_two(call, kCorrelation, formula);
  if (name == "histogram") return bins(call, formula);
  return at_shares(call, name == "quantile" ? kQuantile : kShortfall, formula);
}

Term Statistics::of_one(const Expression& call, Statistic::Kind kind, Expressions& formula) {
  formula.check_arity(call, "y", call.operands.size() == 1);
  const bool is_mean = kind == Statistic::Kind::kMean;
  const Subject x =
      find_subject_(call.operands[0], is_mean ? Subject::Use::kIntegrand : Subject::Use::kValues, formula);
  const double share = kind == Statistic::Kind::kQuantile ? 0.5 : 0;
  Term term = inputs_for(x.shape, formula.builder(), [&](int cell) {
    return Statistic{.kind = kind, .x = x.results[cell], .share = share};
  });
  if (is_mean && !x.shape) inputs_[places_.at({.x = x.results[0]})].by_name = true;
  return term;
}

// Cell by cell, with a number spread over a table.
Term Statistics::of_two(const Expression& call, Statistic::Kind kind, Expressions& formula) {
  formula.check_arity(call, "x, y", call.operands.size() == 2);
  const Subject x = find_subject_(call.operands[0], Subject::Use::kValues, formula);
  const Subject y = find_subject_(call.operands[1], Subject::Use::kValues, formula);
  if (x.shape && y.shape && x.shape != y.shape) {
    formula.builder()
        .workspace()
        .at(call.where)
        .refuse("this works cell by cell, but has {} and {}", describe(*x.shape), describe(*y.shape));
  }
  return inputs_for(x.shape ? x.shape : y.shape, formula.builder(), [&](int cell) {
    return Statistic{kind, x.results[x.shape ? cell : 0], y.results[y.shape ? cell : 0]};
  });
}

// Two tables give a matrix, with a column for each share.
Term Statistics::at_shares(const Expression& call, Statistic::Kind kind, Expressions& formula) {
  formula.check_arity(call, "y, p", call.operands.size() == 2);
  const Subject x = find_subject_(call.operands[0], Subject::Use::kValues, formula);
  const Term p = known_term(call.operands[1], "p", formula);
  const std::vector<Value> shares = p.array ? p.array->cells() : std::vector{p.value};
  Workspace& workspace = formula.builder().workspace().at(call.operands[1].where);
  for (const Value& share : shares) check_share(share.number, workspace);

  std::optional<Shape> shape = x.shape ? x.shape : p.shape();
  if (x.shape && p.array) {
    if (x.shape->rank() + p.array->shape().rank() > 2) workspace.refuse("a result has at most two indices");
    if (x.results.size() * shares.size() > kMaxQuantiles)
      workspace.refuse("the model has more than the limit of {} quantiles", kMaxQuantiles);
    shape = {x.shape->rows, p.array->shape().rows};
  }
  return inputs_for(shape, formula.builder(), [&](int cell) {
    const Value share = shares[cell % shares.size()];
    return Statistic{.kind = kind,
                     .x = x.results[cell / shares.size()],
                     .share = share.number,
                     .traced_share = share.is_traced() ? workspace.add_value(share) : -1};
  });
}

Term Statistics::bins(const Expression& call, Expressions& formula) {
  const std::vector<Expression>& operands = call.operands;
  const std::size_t count = operands.size();
  formula.check_arity(call, "y, bins), histogram(y, bins, low, high) or histogram(y, bins, low, high, w",
                      count == 2 || count == 4 || count == 5);
  Workspace& workspace = formula.builder().workspace();
  if (&call != &whole_)
    workspace.at(call.where)
        .refuse("a histogram is the whole of its report, as in 'report h = histogram(y, 20)'");

  Histogram& histogram = histogram_.emplace();
  histogram.x = one_result(operands[0], count == 5 ? Subject::Use::kPlace : Subject::Use::kValues, formula);
  const double wanted = known_number(operands[1], "the number of bins", formula);
  if (std::isnan(checked_index(wanted, kMaxResults)))
    workspace.refuse("there are {} bins, but must be a whole number from 1 to {}", wanted, kMaxResults);
  histogram.bins = static_cast<int>(wanted);
  if (count >= 4) histogram.range = histogram_range(operands[2], operands[3], histogram.bins, formula);
  if (count == 5) histogram.integrand = one_result(operands[4], Subject::Use::kIntegrand, formula);
  return inputs_for(Shape{histogram.bins}, formula.builder(), [&](int cell) {
    return Statistic{
        .kind = Statistic::Kind::kBin, .x = histogram.x, .histogram = next_histogram_, .bin = cell + 1};
  });
}

int Statistics::one_result(const Expression& argument, Subject::Use use, Expressions& formula) {
  const Subject subject = find_subject_(argument, use, formula);
  if (subject.shape) {
    formula.builder()
        .workspace()
        .at(argument.where)
        .refuse("this is {}, but a histogram bins a number; pick a cell", describe(*subject.shape));
  }
  return subject.results[0];
}

Term Statistics::inputs_for(std::optional<Shape> shape, Builder& builder,
                            const std::function<Statistic(int)>& of) {
  const int size = shape ? shape->size() : 1;
  if (shape) builder.workspace().spend(16 * static_cast<std::size_t>(size));
  std::vector<Value> cells;
  for (int cell = 0; cell < size; ++cell) {
    const auto [place, added] = places_.try_emplace(of(cell), inputs_.size());
    if (added) inputs_.push_back({place->first, builder.input().id});
    cells.push_back(in_register(inputs_[place->second].value));
  }
  return shape ? as_term(Array(*shape, std::move(cells))) : Term{cells[0]};
}

}  // namespace mcpi::model
