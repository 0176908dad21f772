// Checks the arguments of a built-in.
#pragma once

#include <string>
#include <string_view>

#include "model/lower/builtins.h"

namespace mcpi::model {

// Each check gives the argument to go on with. A bad one that is known is refused at once, unless an `if` may
// discard the call. Any other makes its sample fail. Either way the message has `name` and the value.
class Arguments {
 public:
  explicit Arguments(const Call& call) : call_(call) {}

  Value finite(std::size_t i, std::string_view name) const;
  Value above_zero(std::size_t i, std::string_view name) const;
  Value positive(std::size_t i, std::string_view name) const;            // Above 0, and finite.
  Value chance(std::size_t i, std::string_view name) const;              // Above 0, and at most 1.
  Value count(std::size_t i, double most, std::string_view name) const;  // A whole number from 0.
  Value within(std::size_t i, Value low, Value high, std::string_view rule) const;
  Value above(Value value, Value bound, std::string_view name, std::string_view bound_name) const;

 private:
  Value checked(Value value, Value condition, const std::string& rule) const;
  Value less(Value a, Value b) const { return call_.builder.apply(Op::kLess, a, b); }
  Value at_most(Value a, Value b) const { return call_.builder.apply(Op::kLessEqual, a, b); }
  Value both(Value a, Value b) const { return call_.builder.multiply(a, b); }

  Call call_;
};

}  // namespace mcpi::model
