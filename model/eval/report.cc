#include "model/eval/report.h"

#include <array>
#include <boost/math/special_functions/digamma.hpp>
#include <cmath>
#include <numbers>
#include <ranges>

#include "model/ir/arithmetic.h"

namespace mcpi::model {
namespace {

double quiet_digamma(double x) {
  namespace policies = boost::math::policies;
  using Quiet = policies::policy<policies::pole_error<policies::ignore_error>,
                                 policies::domain_error<policies::ignore_error>,
                                 policies::overflow_error<policies::ignore_error>>;
  return std::isfinite(x) ? boost::math::digamma(x, Quiet()) : kNan;
}

// The derivative of a function of one number, which gave y at x.
double derivative(Op op, double x, double y) {
  switch (op) {
    case Op::kNegate: return -1;
    case Op::kAbs: return std::copysign(1, x);
    case Op::kSqrt: return 0.5 / y;
    case Op::kCbrt: return 1 / (3 * y * y);
    case Op::kExp: return y;
    case Op::kExpm1: return std::exp(x);
    case Op::kLog: return 1 / x;
    case Op::kLog1p: return 1 / (1 + x);
    case Op::kLog2: return std::numbers::log2e / x;
    case Op::kLog10: return std::numbers::log10e / x;
    case Op::kSin: return std::cos(x);
    case Op::kCos: return -std::sin(x);
    case Op::kTan: return 1 + y * y;
    case Op::kAsin: return 1 / std::sqrt(1 - x * x);
    case Op::kAcos: return -1 / std::sqrt(1 - x * x);
    case Op::kAtan: return 1 / (1 + x * x);
    case Op::kSinh: return std::cosh(x);
    case Op::kCosh: return std::sinh(x);
    case Op::kTanh: return 1 / (std::cosh(x) * std::cosh(x));
    case Op::kAsinh: return 1 / std::hypot(x, 1);
    case Op::kAcosh: return 1 / std::sqrt(x * x - 1);
    case Op::kAtanh: return 1 / (1 - x * x);
    case Op::kErf: return 2 * std::numbers::inv_sqrtpi * std::exp(-x * x);
    case Op::kErfc: return -2 * std::numbers::inv_sqrtpi * std::exp(-x * x);
    case Op::kLgamma: return quiet_digamma(x);
    case Op::kTgamma: return y * quiet_digamma(x);
    default: return 0;  // Comparisons and floor are flat wherever they have a slope.
  }
}

// The derivatives by a, b and c. None squares an operand, which may be near 1e-177.
std::array<double, 3> partials(Op op, double a, double b, double y) {
  switch (op) {
    case Op::kAdd: return {1, 1};
    case Op::kSubtract: return {1, -1};
    case Op::kMultiply: return {b, a};
    case Op::kDivide: return {1 / b, -y / b};
    case Op::kMin:
    case Op::kMax: return {y == a ? 1.0 : 0.0, y == a ? 0.0 : 1.0};
    case Op::kSelect: return {0, a != 0 ? 1.0 : 0.0, a != 0 ? 0.0 : 1.0};
    case Op::kPow: return {b == 0 ? 0 : b * std::pow(a, b - 1), y == 0 ? 0 : y * std::log(a)};
    case Op::kAtan2:
      return {b / std::hypot(a, b) / std::hypot(a, b), -a / std::hypot(a, b) / std::hypot(a, b)};
    case Op::kHypot: return {a / y, b / y};
    default: return {derivative(op, a, y)};
  }
}

}  // namespace

Linearization linearize(const Report& report, std::span<const double> values, std::span<const double> means) {
  std::vector<double> numbers(report.registers);
  const auto read = [&](Register id) { return id == kNoRegister ? 0 : numbers[id]; };
  for (std::size_t k = 0; k < report.means.size(); ++k) numbers[report.means[k]] = means[k];
  for (const Instruction& step : report.code) {
    if (is_arithmetic(step.op)) {
      numbers[step.out] = calculate(step.op, read(step.a), read(step.b), read(step.c));
    } else {
      numbers[step.out] = step.op == Op::kLiteral ? step.number : values[step.n];
    }
  }

  // Backwards by the chain rule. Zeros are skipped, so that a NaN on the side of an `if` not taken stays
  // there.
  std::vector<double> slopes(report.registers);
  slopes[report.value] = 1;
  for (const Instruction& step : std::views::reverse(report.code)) {
    if (!is_arithmetic(step.op) || slopes[step.out] == 0) continue;
    const std::array operands = {step.a, step.b, step.c};
    const std::array by_operand = partials(step.op, read(step.a), read(step.b), numbers[step.out]);
    for (std::size_t i = 0; i < operands.size(); ++i) {
      if (operands[i] != kNoRegister && by_operand[i] != 0)
        slopes[operands[i]] += slopes[step.out] * by_operand[i];
    }
  }

  Linearization line{.value = numbers[report.value]};
  for (const Register mean : report.means) line.gradient.push_back(slopes[mean]);
  return line;
}

}  // namespace mcpi::model
