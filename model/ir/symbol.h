// A Value with operators, so that one formula serves for doubles and for code.
#pragma once

#include "model/ir/arithmetic.h"
#include "model/ir/builder.h"

namespace mcpi::model {

struct Symbol {
  Symbol(double number = 0) : value(constant(number)) {}  // NOLINT(google-explicit-constructor)
  Symbol(Builder& writer, Value own) : builder(&writer), value(own) {}

  Builder* builder = nullptr;  // A constant may have none.
  Value value;
};

inline double of(Op op, double a, double b = 0) { return calculate(op, a, b); }

inline Symbol of(Op op, Symbol a, Symbol b = {}) {
  Builder* builder = a.builder != nullptr ? a.builder : b.builder;
  if (builder == nullptr) return of(op, a.value.number, b.value.number);
  const std::array operands = {a.value, b.value};
  return {*builder, builder->apply(op, std::span(operands).first(info(op).operands))};
}

inline Symbol operator-(Symbol a) { return of(Op::kNegate, a); }
inline Symbol operator+(Symbol a, Symbol b) { return of(Op::kAdd, a, b); }
inline Symbol operator-(Symbol a, Symbol b) { return of(Op::kSubtract, a, b); }
inline Symbol operator*(Symbol a, Symbol b) { return of(Op::kMultiply, a, b); }
inline Symbol operator/(Symbol a, Symbol b) { return of(Op::kDivide, a, b); }

// The slope of a smooth function at a positive x, for one that has no closed form. These are differences of
// the fourth order, whose error is about 1e-10 of the function's size over x.
template <class Number, class Function>
Number slope_by_differences(Function function, Number x) {
  constexpr double kStep = 0x1p-8;
  const auto across = [&](double step) {
    const Number above = function(x * (1 + step));
    return above - function(x * (1 - step));
  };
  const Number near = across(kStep) * 8;
  const Number rise = near - across(2 * kStep);
  return rise / (x * (12 * kStep));
}

}  // namespace mcpi::model
