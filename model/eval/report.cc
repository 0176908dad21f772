#include "model/eval/report.h"

#include <array>
#include <ranges>

#include "model/ir/arithmetic.h"

namespace mcpi::model {

Linearization linearize(const Report& report, std::span<const double> values, std::span<const double> means) {
  std::vector<double> numbers(report.registers);
  const auto read = [&](Register id) { return id == kNoRegister ? 0 : numbers[id]; };
  for (std::size_t k = 0; k < report.means.size(); ++k) numbers[report.means[k]] = means[k];
  for (const Instruction& step : report.code) numbers[step.out] = plain_value(step, values, read);

  // Backwards by the chain rule. Zeros are skipped, so that a NaN on the side of an `if` not taken stays
  // there.
  std::vector<double> slopes(report.registers);
  slopes[report.value] = 1;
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

  Linearization line{.value = numbers[report.value]};
  for (const Register mean : report.means) line.gradient.push_back(slopes[mean]);
  return line;
}

}  // namespace mcpi::model
