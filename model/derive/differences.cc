#include "model/derive/differences.h"

#include "model/derive/dependences.h"
#include "model/derive/variants.h"

namespace mcpi::model {
namespace {

using Weights = std::vector<std::pair<int, double>>;  // By multiples of a step.

Weights weights_for(int order, int side) {
  if (side == 0) return order == 1 ? Weights{{-1, -0.5}, {1, 0.5}} : Weights{{-1, 1}, {0, -2}, {1, 1}};
  if (order == 1) return {{0, -1.5 * side}, {side, 2 * side}, {2 * side, -0.5 * side}};
  return {{0, 2}, {side, -5}, {2 * side, 4}, {3 * side, -1}};
}

class MovedTwin final : public Variant {
 public:
  MovedTwin(std::vector<bool> own, u64 params, std::span<const double> values, Workspace& workspace)
      : Variant(std::move(own)), params_(params), values_(values), workspace_(workspace) {}

  Value known(Value original, int position) override {
    const bool moves = (workspace_.trace().dependence(original).moves & params_) != 0;
    return moves ? workspace_.bound(values_[position]) : original;
  }

 private:
  u64 params_;
  std::span<const double> values_;
  Workspace& workspace_;
};

class Differencer {
 public:
  Differencer(const Program& program, Builder& builder, Variants& variants, const std::map<Point, int>& twins)
      : old_(program), b_(builder), variants_(variants), twins_(twins) {}

  Result add(const Difference& wanted) {
    const Result& result = old_.results[wanted.result];
    if (result.table < 0 || !old_.tables[result.table].writable) {
      const Value value = combine(wanted.stencil, [&](int twin) { return variants_.value_in(twin, result); });
      return {.value = b_.register_of(value), .shown = false};
    }
    const auto [entry, added] = tables_.try_emplace({result.table, wanted.stencil});
    if (added) entry->second = of_table(result, wanted.stencil);
    return {.table = entry->second, .cell = result.cell, .shown = false};
  }

 private:
  // Where nothing changes, this is exactly 0.
  template <class ValueIn>
  Value combine(const Stencil& stencil, ValueIn value_in) {
    const Value original = value_in(Variants::kOriginal);
    Value sum = constant(0);
    for (const auto& [point, weight] : stencil.weights)
      sum = b_.add(sum, b_.multiply(b_.subtract(value_in(twins_.at(point)), original), constant(weight)));
    return b_.multiply(sum, b_.workspace().bound(1 / stencil.divisor));
  }

  int of_table(const Result& result, const Stencil& stencil) {
    int size = 0;
    for (const Result& each : old_.results)
      size = std::max(size, each.table == result.table ? each.cell + 1 : 0);
    const int table = b_.add_writable_table(size);
    const Value cell = b_.open_loop(constant(0), constant(size - 1));
    b_.store(table, cell, combine(stencil, [&](int twin) {
               return b_.load(variants_.result_in(twin, result).table, cell);
             }));
    b_.close_loop();
    return table;
  }

  const Program& old_;
  Builder& b_;
  Variants& variants_;
  const std::map<Point, int>& twins_;
  std::map<std::pair<int, Stencil>, int> tables_;
};

}  // namespace

Stencil::Stencil(std::span<const int> params, std::span<const learn::Step> steps, bool is_coarse) {
  const bool is_wide = params.size() > 1;
  const int order = is_wide && params[0] == params[1] ? 2 : 1;
  const int stride = is_coarse ? 2 : 1;
  weights = {{{.is_wide = is_wide}, 1}};
  for (const int param : params) divisor *= stride * steps[param].size(is_wide);
  for (const int param : params.first(params.size() / order)) {
    std::map<Point, double> product;
    for (const auto& [point, weight] : weights) {
      for (const auto& [multiple, factor] : weights_for(order, steps[param].side)) {
        Point moved = point;
        if (multiple != 0) moved.multiples[param] = stride * multiple;
        product[moved] = weight * factor;
      }
    }
    weights = std::move(product);
  }
  weights.erase({.is_wide = is_wide});
}

Program add_differences(const Program& program, std::span<const Difference> wanted,
                        const std::map<Point, std::vector<double>>& values, Workspace& workspace) {
  std::map<Point, std::vector<Result>> by_point;
  for (const auto& [result, stencil] : wanted) {
    for (const auto& [point, weight] : stencil.weights) by_point[point].push_back(program.results[result]);
  }

  Rewriter rewriter(program, workspace);
  const Dependences dependences(program, workspace, Dependences::On::kParams);
  std::vector<std::unique_ptr<Variant>> twins;
  std::map<Point, int> twin_at;
  for (const auto& [point, results] : by_point) {
    u64 params = 0;
    for (const auto& [param, multiple] : point.multiples) params |= bit_of(param);
    twin_at[point] = static_cast<int>(twins.size());
    twins.push_back(std::make_unique<MovedTwin>(dependences.between(params, &Dependence::moves, results),
                                                params, values.at(point), workspace));
  }

  Variants variants(program, rewriter, twins);
  Differencer differencer(program, rewriter.builder_at(program.code.back()), variants, twin_at);
  std::vector<Result> added;
  added.reserve(wanted.size());
  for (const Difference& each : wanted) added.push_back(differencer.add(each));
  return std::move(variants).finish(added);
}

}  // namespace mcpi::model
