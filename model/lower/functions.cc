#include <array>
#include <cmath>
#include <numbers>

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

template <Op kOp>
Value of_one(const Call& call) {
  return call.builder.apply(kOp, call[0]);
}

template <Op kOp>
Value of_several(const Call& call) {
  Value all = call[0];
  for (const Value& next : call.arguments.subspan(1)) all = call.builder.apply(kOp, all, next);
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

constexpr auto kFunctions = std::to_array<Builtin>({
    {"sqrt", "x", 1, of_one<Op::kSqrt>},
    {"cbrt", "x", 1, of_one<Op::kCbrt>},
    {"exp", "x", 1, of_one<Op::kExp>},
    {"exp2", "x", 1, lower_exp2},
    {"expm1", "x", 1, of_one<Op::kExpm1>},
    {"log", "x", 1, of_one<Op::kLog>},
    {"ln", "x", 1, of_one<Op::kLog>},
    {"log1p", "x", 1, of_one<Op::kLog1p>},
    {"log2", "x", 1, of_one<Op::kLog2>},
    {"log10", "x", 1, of_one<Op::kLog10>},
    {"pow", "x, y", 2, lower_pow},
    {"hypot", "x, y, ...", Builtin::kTwoOrMore, of_several<Op::kHypot>},
    {"min", "a, b, ...", Builtin::kTwoOrMore, of_several<Op::kMin>},
    {"max", "a, b, ...", Builtin::kTwoOrMore, of_several<Op::kMax>},
    {"abs", "x", 1, of_one<Op::kAbs>},
    {"sign", "x", 1, lower_sign},
    {"floor", "x", 1, of_one<Op::kFloor>},
    {"ceil", "x", 1, lower_ceil},
    {"round", "x", 1, lower_round},
    {"trunc", "x", 1, lower_trunc},
    {"mod", "a, b", 2, lower_mod},
    {"sin", "x", 1, of_one<Op::kSin>},
    {"cos", "x", 1, of_one<Op::kCos>},
    {"tan", "x", 1, of_one<Op::kTan>},
    {"asin", "x", 1, of_one<Op::kAsin>},
    {"acos", "x", 1, of_one<Op::kAcos>},
    {"atan", "x", 1, of_one<Op::kAtan>},
    {"atan2", "y, x", 2, of_several<Op::kAtan2>},
    {"sinh", "x", 1, of_one<Op::kSinh>},
    {"cosh", "x", 1, of_one<Op::kCosh>},
    {"tanh", "x", 1, of_one<Op::kTanh>},
    {"asinh", "x", 1, of_one<Op::kAsinh>},
    {"acosh", "x", 1, of_one<Op::kAcosh>},
    {"atanh", "x", 1, of_one<Op::kAtanh>},
    {"erf", "x", 1, of_one<Op::kErf>},
    {"erfc", "x", 1, of_one<Op::kErfc>},
    {"normcdf", "x", 1, lower_normcdf},
    {"normpdf", "x", 1, lower_normpdf},
    {"gamma", "x", 1, of_one<Op::kTgamma>},
    {"lgamma", "x", 1, of_one<Op::kLgamma>},
});

}  // namespace

std::span<const Builtin> functions() { return kFunctions; }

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
