#include "model/ir/range_rules.h"

#include <algorithm>
#include <cmath>

namespace mcpi::model {
namespace {

constexpr ValueRange kAnyValue;

ValueRange at_corners(Meaning value, ValueRange a, ValueRange b) {
  ValueRange range = kNoValue;
  for (const double x : {a.low, a.high}) {
    for (const double y : {b.low, b.high}) {
      const double corner = value(x, y, 0);
      if (std::isnan(corner)) return kAnyValue;
      range = hull(range, {corner, corner});
    }
  }
  return range;
}

ValueRange sizes(ValueRange a) { return {std::max({a.low, -a.high, 0.0}), std::max(-a.low, a.high)}; }

}  // namespace

ValueRange hull(ValueRange a, ValueRange b) { return {std::fmin(a.low, b.low), std::fmax(a.high, b.high)}; }

namespace range_rule {

ValueRange unbounded(Meaning /*value*/, const OperandRanges& /*operands*/) { return kAnyValue; }
ValueRange not_negative(Meaning /*value*/, const OperandRanges& /*operands*/) { return {.low = 0}; }
ValueRange zero_to_one(Meaning /*value*/, const OperandRanges& /*operands*/) { return {0, 1}; }
ValueRange within_one(Meaning /*value*/, const OperandRanges& /*operands*/) { return {-1, 1}; }

ValueRange monotonic(Meaning value, const OperandRanges& operands) {
  return at_corners(value, operands.a, operands.b);
}

ValueRange by_size(Meaning value, const OperandRanges& operands) {
  return at_corners(value, sizes(operands.a), sizes(operands.b));
}

// An infinite end stands for large numbers, and 0 times any of those is 0.
ValueRange product(Meaning /*value*/, const OperandRanges& operands) {
  const Meaning times = [](double a, double b, double /*c*/) { return a == 0 || b == 0 ? 0 : a * b; };
  return operands.b_is_a ? by_size(times, operands) : monotonic(times, operands);
}

ValueRange quotient(Meaning value, const OperandRanges& operands) {
  return operands.b.low > 0 || operands.b.high < 0 ? monotonic(value, operands) : kAnyValue;
}

ValueRange power(Meaning value, const OperandRanges& operands) {
  const double base = operands.a.low;
  return base > 0 || (base == 0 && operands.b.low > 0) ? monotonic(value, operands) : kAnyValue;
}

ValueRange just_a(Meaning /*value*/, const OperandRanges& operands) { return operands.a; }

ValueRange b_or_c(Meaning /*value*/, const OperandRanges& operands) { return hull(operands.b, operands.c); }

ValueRange whole_up_to_a(Meaning /*value*/, const OperandRanges& operands) {
  const ValueRange from_zero = hull(operands.a, {0, 0});
  return {std::floor(from_zero.low), std::floor(from_zero.high)};
}

}  // namespace range_rule
}  // namespace mcpi::model
