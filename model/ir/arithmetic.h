// What instructions give, in double precision.
#pragma once

#include <cmath>
#include <limits>
#include <span>

#include "model/ir/program.h"

namespace mcpi::model {

inline constexpr double kNan = std::numeric_limits<double>::quiet_NaN();

// For an operation of Form::kArithmetic. Operands that it does not use are ignored.
inline double calculate(Op op, double a, double b = 0, double c = 0) { return info(op).value(a, b, c); }

// What a kLiteral, a kValue or arithmetic gives. read(register) gives an operand, and 0 for kNoRegister.
template <class Read>
double plain_value(const Instruction& step, std::span<const double> values, Read read) {
  if (step.op == Op::kLiteral) return step.number;
  if (step.op == Op::kValue) return values[step.n];
  return calculate(step.op, read(step.a), read(step.b), read(step.c));
}

inline bool is_whole_within(double number, double limit) {
  return std::abs(number) <= limit && number == std::floor(number);
}

inline bool fits_integer(double number) { return is_whole_within(number, std::numeric_limits<int>::max()); }

// What kIndex gives for a table of `size` cells.
inline double checked_index(double index, int size) {
  return index >= 1 && index <= size && index == std::floor(index) ? index - 1 : kNan;
}

}  // namespace mcpi::model
