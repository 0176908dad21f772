#include "model/lower/table_functions.h"

#include "model/lower/cholesky.h"
#include "model/lower/lookup.h"
#include "model/lower/sorting.h"
#include "model/lower/tables.h"

namespace mcpi::model {
namespace {

template <Op kOp>
Term lower_reduction(const TableCall& call) {
  return {reduce(call.builder, kOp, call[0])};
}

template <Array (*kFunction)(Builder&, const Array&)>
Term lower_to_table(const TableCall& call) {
  return as_term(kFunction(call.builder, call[0]));
}

Term lower_len(const TableCall& call) { return {constant(call[0].shape().rows)}; }

Term lower_cholesky(const TableCall& call) {
  return as_term(cholesky(call.builder.workspace(), call[0].stored(call.builder)));
}

Term lower_interp(const TableCall& call) {
  return interpolated(call.builder, call.arguments[0], call[1], call[2]);
}

Term lower_interp2(const TableCall& call) {
  return interpolated(call.builder, call.arguments[0], call.arguments[1], call[2], call[3], call[4]);
}

Term lower_choice(const TableCall& call) {
  return {weighted_choice(call.builder, call[0], call.conditional)};
}

}  // namespace

std::span<const TableFunction> table_functions() {
  using enum TableFunction::Takes;
  static const std::vector<TableFunction> kFunctions = {
      {"len", "a", {kTable}, lower_len},
      {"sum", "a", {kTable}, lower_reduction<Op::kAdd>},
      {"prod", "a", {kTable}, lower_reduction<Op::kMultiply>},
      {"min", "a", {kTable}, lower_reduction<Op::kMin>},
      {"max", "a", {kTable}, lower_reduction<Op::kMax>},
      {"cumsum", "a", {kVector}, lower_to_table<running_sums>},
      {"sort", "a", {kVector}, lower_to_table<sorted>},
      {"transpose", "m", {kTable}, lower_to_table<transposed>},
      {"cholesky", "m", {kTable}, lower_cholesky},
      {"interp", "x, xs, ys", {kAnything, kVector, kVector}, lower_interp},
      {"interp2", "x, y, xs, ys, m", {kAnything, kAnything, kVector, kVector, kMatrix}, lower_interp2},
      {"choice", "weights", {kVector}, lower_choice, true},
  };
  return kFunctions;
}

}  // namespace mcpi::model
