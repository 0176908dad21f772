#include "model/lower/domain.h"

#include <cmath>

namespace mcpi::model {
namespace {

bool is_infinite(Value bound) { return bound.known() && std::isinf(bound.number); }

// Measures from the end that is nearer to 0, where floating-point numbers can tell all the cells apart.
Range::Point between(Builder& b, Value low, Value high) {
  const Value width = b.subtract(high, low);
  const auto from_low = [&](Value u) { return b.add(low, b.multiply(width, u)); };
  const auto from_high = [&] { return b.subtract(high, b.multiply(width, b.draw(Op::kDrawComplement))); };
  const bool constants = low.is_constant() && high.is_constant();
  if (low.is(0) || (constants && std::abs(low.number) <= std::abs(high.number))) {
    return {from_low(b.draw(Op::kDrawUniform)), width};
  }
  if (high.is(0) || constants) return {from_high(), width};
  const Value u = b.draw(Op::kDrawUniform);
  const Value in_lower_half = b.apply(Op::kLess, u, constant(0.5));
  const Value lower = from_low(u);
  return {b.select(in_lower_half, lower, from_high()), width};
}

// The distance from the finite end is near / far, where those are the coordinate's distances from its own
// ends.
Range::Point half_line(Builder& b, Value end, Value infinity, bool starts_at_end) {
  const Value near = b.draw(starts_at_end ? Op::kDrawUniform : Op::kDrawComplement);
  const Value inverse = b.divide(constant(1), b.draw(starts_at_end ? Op::kDrawComplement : Op::kDrawUniform));
  const bool upward = infinity.number > 0;
  const Value weight = b.multiply(inverse, inverse);
  return {b.apply(upward ? Op::kAdd : Op::kSubtract, end, b.multiply(near, inverse)),
          upward == starts_at_end ? weight : b.apply(Op::kNegate, weight)};
}

// x = 1 / (2 (1 - u)) - 1 / (2 u), which puts half of the samples between -4/3 and 4/3.
Range::Point whole_line(Builder& b, bool upward) {
  const Value half = constant(upward ? 0.5 : -0.5);
  const Value left = b.divide(half, b.draw(Op::kDrawUniform));
  const Value right = b.divide(half, b.draw(Op::kDrawComplement));
  const Value left_squared = b.multiply(left, left);
  const Value squares = b.add(left_squared, b.multiply(right, right));
  return {b.subtract(right, left), b.multiply(constant(upward ? 2 : -2), squares)};
}

}  // namespace

bool Range::unbounded() const { return is_infinite(low_) || is_infinite(high_); }

Range::Point Range::sample(Builder& builder) const {
  builder.next_coordinate();
  if (!unbounded()) return between(builder, low_, high_);
  if (!is_infinite(low_)) return half_line(builder, low_, high_, true);
  if (!is_infinite(high_)) return half_line(builder, high_, low_, false);
  if (low_.number == high_.number) return {low_, constant(0)};
  return whole_line(builder, high_.number > 0);
}

}  // namespace mcpi::model
