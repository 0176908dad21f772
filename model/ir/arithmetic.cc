#include "model/ir/arithmetic.h"

#include <algorithm>
#include <cmath>
#include <stdexcept>

namespace mcpi::model {
namespace {

double unless_nan(double a, double b, double answer) { return std::isunordered(a, b) ? kNan : answer; }

// std::lgamma writes a global.
double log_gamma(double x) {
  int sign = 0;
  return lgamma_r(x, &sign);
}

}  // namespace

double calculate(Op op, double a, double b, double c) {
  switch (op) {
    case Op::kCopy: return a;
    case Op::kNegate: return -a;
    case Op::kAdd: return a + b;
    case Op::kSubtract: return a - b;
    case Op::kMultiply: return a * b;
    case Op::kDivide: return a / b;
    case Op::kMin: return unless_nan(a, b, std::min(a, b));
    case Op::kMax: return unless_nan(a, b, std::max(a, b));
    case Op::kLess: return unless_nan(a, b, a < b);
    case Op::kLessEqual: return unless_nan(a, b, a <= b);
    case Op::kEqual: return unless_nan(a, b, a == b);
    case Op::kNotEqual: return unless_nan(a, b, a != b);
    case Op::kSelect: return unless_nan(a, a, a != 0 ? b : c);
    case Op::kPow: return std::pow(a, b);
    case Op::kAtan2: return std::atan2(a, b);
    case Op::kHypot: return std::hypot(a, b);
    case Op::kAbs: return std::fabs(a);
    case Op::kFloor: return std::floor(a);
    case Op::kSqrt: return std::sqrt(a);
    case Op::kCbrt: return std::cbrt(a);
    case Op::kExp: return std::exp(a);
    case Op::kExpm1: return std::expm1(a);
    case Op::kLog: return std::log(a);
    case Op::kLog1p: return std::log1p(a);
    case Op::kLog2: return std::log2(a);
    case Op::kLog10: return std::log10(a);
    case Op::kSin: return std::sin(a);
    case Op::kCos: return std::cos(a);
    case Op::kTan: return std::tan(a);
    case Op::kAsin: return std::asin(a);
    case Op::kAcos: return std::acos(a);
    case Op::kAtan: return std::atan(a);
    case Op::kSinh: return std::sinh(a);
    case Op::kCosh: return std::cosh(a);
    case Op::kTanh: return std::tanh(a);
    case Op::kAsinh: return std::asinh(a);
    case Op::kAcosh: return std::acosh(a);
    case Op::kAtanh: return std::atanh(a);
    case Op::kErf: return std::erf(a);
    case Op::kErfc: return std::erfc(a);
    case Op::kLgamma: return log_gamma(a);
    case Op::kTgamma: return std::tgamma(a);
    default: throw std::logic_error("not an arithmetic operation");
  }
}

double checked_index(double index, int size) {
  return index >= 1 && index <= size && index == std::floor(index) ? index - 1 : kNan;
}

}  // namespace mcpi::model
