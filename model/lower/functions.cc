#include <array>
#include <cmath>
#include <numbers>
#include <vector>

#include "model/lower/arguments.h"
#include "model/lower/builtins.h"

namespace mcpi::model {
namespace {

// Beyond it, repeated squaring loses more to rounding than pow does.
constexpr double kLargestMultipliedPower = 32;

Value whole_power(Builder& b, Value base, int exponent) {
  if (exponent == 1) return base;
  const Value root = whole_power(b, base, exponent / 2);
  const Value square = b.multiply(root, root);
  return exponent % 2 == 0 ? square : b.multiply(square, base);
}

Value apply_once(const Call& call) { return call.builder.apply(call.op, call.arguments); }

Value apply_in_turn(const Call& call) {
  Value all = call[0];
  for (const Value& next : call.arguments.subspan(1)) all = call.builder.apply(call.op, all, next);
  return all;
}

Value sign_of(Builder& b, Value x) {
  const Value positive = b.apply(Op::kLess, constant(0), x);
  return b.subtract(positive, b.apply(Op::kLess, x, constant(0)));
}

Value lower_pow(const Call& call) { return power(call.builder, call[0], call[1]); }
Value lower_exp2(const Call& call) { return call.builder.apply(Op::kPow, constant(2), call[0]); }
Value lower_sign(const Call& call) { return sign_of(call.builder, call[0]); }

Value lower_ceil(const Call& call) {
  Builder& b = call.builder;
  return b.subtract(constant(0), b.apply(Op::kFloor, b.apply(Op::kNegate, call[0])));
}

Value lower_trunc(const Call& call) {
  Builder& b = call.builder;
  const Value whole = b.apply(Op::kFloor, b.apply(Op::kAbs, call[0]));
  return b.multiply(sign_of(b, call[0]), whole);
}

// Halves go away from 0. Adding 1/2 first would round the number just below 1/2 up.
Value lower_round(const Call& call) {
  Builder& b = call.builder;
  const Value size = b.apply(Op::kAbs, call[0]);
  const Value whole = b.apply(Op::kFloor, size);
  const Value rounded = b.add(whole, b.apply(Op::kLessEqual, constant(0.5), b.subtract(size, whole)));
  return b.multiply(sign_of(b, call[0]), rounded);
}

Value lower_mod(const Call& call) {
  Builder& b = call.builder;
  return b.subtract(call[0], b.multiply(call[1], b.apply(Op::kFloor, b.divide(call[0], call[1]))));
}

// Through erfc, which keeps the lower tail's digits.
Value lower_normcdf(const Call& call) {
  Builder& b = call.builder;
  return b.multiply(constant(0.5),
                    b.apply(Op::kErfc, b.multiply(constant(-std::numbers::sqrt2 / 2), call[0])));
}

Value lower_normpdf(const Call& call) {
  Builder& b = call.builder;
  const Value exponent = b.multiply(constant(-0.5), b.multiply(call[0], call[0]));
  return b.multiply(constant(std::numbers::inv_sqrtpi / std::numbers::sqrt2), b.apply(Op::kExp, exponent));
}

Value lower_t_cdf(const Call& call) {
  return call.builder.apply(Op::kTCdf, call[0], Arguments(call).above_zero(1, "the degrees of freedom"));
}

Value lower_t_inv(const Call& call) {
  const Arguments arguments(call);
  const Value p = arguments.within(0, constant(0), constant(1), "the probability must be from 0 to 1");
  return call.builder.apply(Op::kTInv, p, arguments.above_zero(1, "the degrees of freedom"));
}

Value lower_lbeta(const Call& call) {
  const Arguments arguments(call);
  const Value a = arguments.positive(0, "the first argument, a,");
  return call.builder.apply(Op::kLbeta, a, arguments.positive(1, "the second argument, b,"));
}

constexpr auto kLoweredByHand = std::to_array<Builtin>({
    {"exp2", "x", 1, lower_exp2},
    {"ln", "x", 1, apply_once, Op::kLog},
    {"pow", "x, y", 2, lower_pow},
    {"hypot", "x, y, ...", Builtin::kTwoOrMore, apply_in_turn, Op::kHypot},
    {"min", "a, b, ...", Builtin::kTwoOrMore, apply_in_turn, Op::kMin},
    {"max", "a, b, ...", Builtin::kTwoOrMore, apply_in_turn, Op::kMax},
    {"sign", "x", 1, lower_sign},
    {"ceil", "x", 1, lower_ceil},
    {"round", "x", 1, lower_round},
    {"trunc", "x", 1, lower_trunc},
    {"mod", "a, b", 2, lower_mod},
    {"normcdf", "x", 1, lower_normcdf},
    {"normpdf", "x", 1, lower_normpdf},
    {"t_cdf", "x, freedom", 2, lower_t_cdf},
    {"t_inv", "p, freedom", 2, lower_t_inv},
    {"lbeta", "a, b", 2, lower_lbeta},
});

}  // namespace

std::span<const Builtin> functions() {
  static const auto kFunctions = [] {
    std::vector<Builtin> all;
    for (const Operation& row : kOperations) {
      if (!row.parameters.empty())
        all.push_back({row.spelling, row.parameters, row.operands, apply_once, row.op});
    }
    all.insert(all.end(), kLoweredByHand.begin(), kLoweredByHand.end());
    return all;
  }();
  return kFunctions;
}

Value power(Builder& builder, Value base, Value exponent) {
  if (base.is(std::numbers::e)) return builder.apply(Op::kExp, exponent);
  if (base.known() || !exponent.is_constant()) return builder.apply(Op::kPow, base, exponent);
  const double size = std::abs(exponent.number);
  const bool whole = size >= 1 && size <= kLargestMultipliedPower && size == std::floor(size);
  if (!whole && size != 0.5) return builder.apply(Op::kPow, base, exponent);
  const Value positive =
      whole ? whole_power(builder, base, static_cast<int>(size)) : builder.apply(Op::kSqrt, base);
  return exponent.number > 0 ? positive : builder.divide(constant(1), positive);
}

}  // namespace mcpi::model
