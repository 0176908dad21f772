// A number as the checker sees it.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>

#include "model/ir/program.h"

namespace mcpi::model {

struct Value {
  enum class Kind : std::uint8_t {
    kConstant,  // Known, and may shape the program.
    kBound,     // Known, but from params or data: the program must be the same whatever it is.
    kComputed,  // In a register.
  };

  Kind kind = Kind::kConstant;
  int id = 0;  // Tells bound values apart, or is the register. For one in a Trace, it is ~node.
  double number = 0;

  bool known() const { return kind != Kind::kComputed; }
  bool is_constant() const { return kind == Kind::kConstant; }
  bool is_traced() const { return kind == Kind::kBound && id < 0; }
  bool is(double constant) const { return is_constant() && number == constant; }
  bool is_same(Value other) const {
    return kind == other.kind && (is_constant() ? number == other.number : id == other.id);
  }
};

using Operands = std::array<Value, 3>;

inline Value constant(double number) { return {.number = number}; }
inline Value in_register(Register id) { return {.kind = Value::Kind::kComputed, .id = id}; }
inline bool all_constant(std::span<const Value> values) {
  return std::ranges::all_of(values, &Value::is_constant);
}

}  // namespace mcpi::model
