#include "model/eval/report.h"

#include <array>
#include <ranges>

#include "model/ir/arithmetic.h"

namespace mcpi::model {

namespace {

// By register.
std::vector<double> numbers_of(const Report& report, std::span<const double> values,
                               std::span<const double> inputs) {
  std::vector<double> numbers(report.registers);
  const auto read = [&](Register id) { return id == kNoRegister ? 0 : numbers[id]; };
  for (std::size_t k = 0; k < report.inputs.size(); ++k) numbers[report.inputs[k]] = inputs[k];
  for (const Instruction& step : report.code) numbers[step.out] = plain_value(step, values, read);
  return numbers;
}

// By register: how `of` moves with it.
std::vector<double> slopes_of(Register of, const Report& report, const std::vector<double>& numbers) {
  const auto read = [&](Register id) { return id == kNoRegister ? 0 : numbers[id]; };

  // Backwards by the chain rule. Zeros are skipped, so that a NaN on the side of an `if` not taken stays
  // there.
  std::vector<double> slopes(report.registers);
  slopes[of] = 1;
  for (const Instruction& step : std::views::reverse(report.code)) {
    if (info(step.op).form != Form::kArithmetic || slopes[step.out] == 0) continue;
    const std::array operands = {step.a, step.b, step.c};
    const Slopes by_operand =
        info(step.op).slopes(read(step.a), read(step.b), read(step.c), numbers[step.out]);
    for (std::size_t i = 0; i < operands.size(); ++i) {
      if (operands[i] != kNoRegister && by_operand[i] != 0)
        slopes[operands[i]] += slopes[step.out] * by_operand[i];
    }
  }
  return slopes;
}

Linearization line_of(Register of, const Report& report, const std::vector<double>& numbers) {
  const std::vector<double> slopes = slopes_of(of, report, numbers);
  Linearization line{.value = numbers[of]};
  for (const Register input : report.inputs) line.gradient.push_back(slopes[input]);
  return line;
}

}  // namespace

Linearization linearize(const Report& report, std::span<const double> values,
                        std::span<const double> inputs) {
  return line_of(report.value, report, numbers_of(report, values, inputs));
}

std::vector<Linearization> linearize_divisors(const Report& report, std::span<const double> values,
                                              std::span<const double> inputs) {
  constexpr std::size_t kMostDivisors = 32;  // Each takes a pass over the code.
  const std::vector<double> numbers = numbers_of(report, values, inputs);
  const std::vector<double> slopes = slopes_of(report.value, report, numbers);
  std::vector<Linearization> lines;
  for (const Instruction& step : report.code) {
    const bool divides = step.op == Op::kDivide || (step.op == Op::kPow && numbers[step.b] < 0);
    if (!divides || slopes[step.out] == 0 || lines.size() == kMostDivisors) continue;
    lines.push_back(line_of(step.op == Op::kDivide ? step.b : step.a, report, numbers));
  }
  return lines;
}

}  // namespace mcpi::model
