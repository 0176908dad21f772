#include "model/lower/arguments.h"

#include "core/numeric.h"

namespace mcpi::model {

Value Arguments::finite(std::size_t i, std::string_view name) const {
  const Value size = call_.builder.apply(Op::kAbs, call_[i]);
  return checked(call_[i], less(size, constant(numeric::infinity())), fmt::format("{} must be finite", name));
}

Value Arguments::above_zero(std::size_t i, std::string_view name) const {
  return above(call_[i], constant(0), name, "0");
}

Value Arguments::positive(std::size_t i, std::string_view name) const {
  const Value past_zero = less(constant(0), call_[i]);
  return checked(call_[i], both(past_zero, less(call_[i], constant(numeric::infinity()))),
                 fmt::format("{} must be above 0 and finite", name));
}

Value Arguments::chance(std::size_t i, std::string_view name) const {
  const Value past_zero = less(constant(0), call_[i]);
  return checked(call_[i], both(past_zero, at_most(call_[i], constant(1))),
                 fmt::format("{} must be above 0 and at most 1", name));
}

Value Arguments::count(std::size_t i, double most, std::string_view name) const {
  Builder& b = call_.builder;
  const Value held = b.apply(Op::kMin, b.apply(Op::kAbs, b.apply(Op::kFloor, call_[i])), constant(most));
  return checked(call_[i], b.apply(Op::kEqual, held, call_[i]),
                 fmt::format("{} must be a whole number from 0 to {:g}", name, most));
}

Value Arguments::within(std::size_t i, Value low, Value high, std::string_view rule) const {
  const Value from_low = at_most(low, call_[i]);
  return checked(call_[i], both(from_low, at_most(call_[i], high)), std::string(rule));
}

Value Arguments::above(Value value, Value bound, std::string_view name, std::string_view bound_name) const {
  return checked(value, less(bound, value), fmt::format("{} must be above {}", name, bound_name));
}

Value Arguments::checked(Value value, Value condition, const std::string& rule) const {
  if (condition.known() && condition.number != 1 && !call_.conditional) {
    call_.builder.workspace().refuse("{}, not {}", rule, value.number);
  }
  return call_.builder.require(value, condition, rule + ", not {}");
}

}  // namespace mcpi::model
