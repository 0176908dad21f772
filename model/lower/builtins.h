// The functions and distributions that take numbers and give one. A function that is one operation comes from
// the table of operations. The rest are lines in functions.cc and draws.cc.
#pragma once

#include <span>
#include <string_view>

#include "model/ir/builder.h"

namespace mcpi::model {

struct Call {
  Builder& builder;
  std::span<const Value> arguments;
  bool conditional = false;  // Whether an `if` may discard it, so that wrong arguments need not be a mistake.
  Op op = Op::kCopy;         // The built-in's.

  Value operator[](std::size_t i) const { return arguments[i]; }
};

struct Builtin {
  static constexpr int kTwoOrMore = -1;

  std::string_view name;
  std::string_view parameters;  // For messages.
  int arity = 0;
  Value (*lower)(const Call&) = nullptr;
  Op op = Op::kCopy;  // For a `lower` that serves several.
};

std::span<const Builtin> functions();
std::span<const Builtin> distributions();

// With multiplications and square roots where the exponent allows.
Value power(Builder& builder, Value base, Value exponent);

}  // namespace mcpi::model
