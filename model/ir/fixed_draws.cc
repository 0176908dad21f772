#include "model/ir/fixed_draws.h"

#include <algorithm>
#include <map>
#include <tuple>

#include "core/distributions/draw_table.h"
#include "core/distributions/tabulate.h"

namespace mcpi::model {

FixedDraws::FixedDraws(const Program& program) : is_fixed_(program.registers.size()) {
  std::map<Register, Instruction> known = {{kNoRegister, {.op = Op::kLiteral}}};
  for (const Instruction& step : program.code) {
    if (step.op == Op::kLiteral || step.op == Op::kValue) known[step.out] = step;
    if (step.op == Op::kCopy) known.erase(step.out);
  }
  for (const Instruction& step : program.code) {
    if (info(step.op).tabulate == nullptr || !known.contains(step.a) || !known.contains(step.b)) continue;
    const Instruction mean = {.op = Op::kValue, .n = step.n};
    draws_.push_back(
        {step.op, step.out, step.op == Op::kDrawFixedPoisson ? mean : known[step.a], known[step.b]});
    is_fixed_[step.out] = true;
  }
}

Price FixedDraws::price(const Instruction& step) const {
  constexpr int kLookUpOnGpu = 30;
  const Price full = info(step.op).price;
  if (!has(step) || step.op == Op::kDrawFixedPoisson) return full;  // Poisson's own price is for its table.
  return {.limit = full.limit, .gpu = std::min(full.gpu, kLookUpOnGpu)};
}

std::vector<u32> FixedDraws::tabulate(std::span<const double> values) const {
  // A failure may take as long as the largest table does. Poisson's for too large a mean takes no time.
  constexpr int kMostFailures = 4;

  if (draws_.empty()) return {};
  const u32 blank = low_word(4 * divide_up(is_fixed_.size(), 4));
  std::vector<u32> words = blank_draw_table();
  words.insert(words.begin(), blank, blank);

  const auto number = [&](const Instruction& source) {
    return source.op == Op::kValue ? values[source.n] : source.number;
  };
  std::map<std::tuple<Op, u64, u64>, u32> starts;
  int failures = 0;
  for (const Draw& draw : draws_) {
    const double a = number(draw.a);
    const double b = number(draw.b);
    const auto [start, is_new] =
        starts.try_emplace({draw.op, numeric::to_bits(a), numeric::to_bits(b)}, blank);
    if (is_new && failures < kMostFailures) {
      const std::vector<u32> table = info(draw.op).tabulate(a, b);
      if (!table.empty() && (words.size() + table.size()) * sizeof(u32) <= kMaxDrawTableBytes) {
        start->second = low_word(words.size());
        words.insert(words.end(), table.begin(), table.end());
      } else if (!table.empty() || draw.op != Op::kDrawFixedPoisson) {
        ++failures;
      }
    }
    words[draw.out] = start->second;
  }
  return words;
}

}  // namespace mcpi::model
