#include <map>

#include "model/adapt/method.h"
#include "model/ir/flow.h"
#include "model/ir/rewriter.h"

namespace mcpi::model {
namespace {

class MarginWriter {
 public:
  MarginWriter(const Program& program, std::span<const int> results, Workspace& workspace)
      : old_(program),
        changed_(program),
        rewriter_(changed_, workspace),
        b_(rewriter_.builder_at({})),
        wanted_(results) {
    for (const Instruction& step : program.code) {
      if (step.op == Op::kLiteral) literals_[step.out] = step.number;
    }
    find_margins();
  }

  Program run() && {
    for (const Instruction& step : old_.code) {
      rewriter_.builder_at(step);
      const bool has_margin = step.out != kNoRegister && has_margin_[step.out] && is_needed_[step.out];
      if (has_margin && step.op == Op::kCopy) copy_margin(step);
      rewriter_.keep(step);
      if (has_margin && step.op != Op::kCopy) margins_[step.out] = margin_of(step);
    }
    changed_.results.clear();
    for (const int index : wanted_)
      changed_.results.push_back({.value = b_.register_of(value_of(b_, old_.results[index]))});
    for (const int index : wanted_) {
      const auto found = margins_.find(old_.results[index].value);
      changed_.results.push_back(
          {.value = b_.register_of(found == margins_.end() ? constant(0) : found->second)});
    }
    changed_.reports.clear();
    changed_.histograms.clear();
    changed_.log_weight = -1;
    return std::move(rewriter_).finish();
  }

 private:
  static constexpr double kFar = 1e30;

  bool is_literal(Register id, double number) const {
    return literals_.contains(id) && literals_.at(id) == number;
  }

  bool tests_for_zero(const Instruction& step) const {
    return (step.op == Op::kEqual || step.op == Op::kNotEqual) && is_literal(step.b, 0);
  }

  // Whether the step is 0 or not according to whether its operands are.
  bool passes_on(const Instruction& step) const {
    constexpr std::array kOps = {Op::kSelect, Op::kMultiply, Op::kDivide, Op::kAdd,     Op::kMin, Op::kMax,
                                 Op::kCopy,   Op::kNegate,   Op::kAbs,    Op::kRequire, Op::kSqrt};
    return std::ranges::count(kOps, step.op) > 0 || tests_for_zero(step) ||
           (step.op == Op::kSubtract && is_literal(step.a, 1));
  }

  bool is_payoff(const Instruction& step) const {
    return step.op == Op::kMax && (is_literal(step.a, 0) || is_literal(step.b, 0));
  }

  void find_margins() {
    Flow forward(old_.registers.size());
    Flow backward(old_.registers.size());
    for (const int index : wanted_) backward.start_at(old_.results[index].value);
    for (const Instruction& step : old_.code) {
      const bool decides = info(step.op).is_comparison || is_payoff(step);
      if (decides && old_.registers[step.out] == Type::kVarying) forward.start_at(step.out);
      if (!passes_on(step) || is_payoff(step)) continue;
      forward.link_operands_to(step, step.out);
      backward.link_to_operands(step.out, step);
    }
    has_margin_ = forward.reached();
    is_needed_ = backward.reached();
  }

  // A number that no comparison decides is as far inside or outside as can be.
  Value margin(Register id) {
    const auto found = margins_.find(id);
    return found != margins_.end() ? found->second
                                   : b_.select(in_register(id), constant(kFar), constant(-kFar));
  }

  Value negated(Value value) { return b_.apply(Op::kNegate, value); }

  Value margin_of(const Instruction& step) {
    const Value a = in_register(step.a);
    const Value b = in_register(step.b);
    if (is_payoff(step)) return is_literal(step.b, 0) ? a : b;
    if (step.op == Op::kLess || step.op == Op::kLessEqual) return b_.subtract(b, a);
    if (step.op == Op::kEqual || step.op == Op::kNotEqual) {
      const Value unequal = tests_for_zero(step) && margins_.contains(step.a)
                                ? margin(step.a)
                                : b_.apply(Op::kAbs, b_.subtract(a, b));
      return step.op == Op::kEqual ? negated(unequal) : unequal;
    }
    if (step.op == Op::kSubtract) return negated(margin(step.b));
    const Value first = margin(step.a);
    if (step.op == Op::kSelect) {
      const Value chosen = b_.apply(Op::kMin, first, margin(step.b));
      return b_.apply(Op::kMax, chosen, b_.apply(Op::kMin, negated(first), margin(step.c)));
    }
    if (step.op == Op::kMultiply || step.op == Op::kMin) return b_.apply(Op::kMin, first, margin(step.b));
    if (step.op == Op::kAdd || step.op == Op::kMax) return b_.apply(Op::kMax, first, margin(step.b));
    return first;
  }

  // A loop carries a margin beside the number that has it.
  void copy_margin(const Instruction& step) {
    const Value source = margin(step.a);
    const auto found = margins_.find(step.out);
    if (found == margins_.end()) {
      margins_[step.out] = b_.carry(source).value;
    } else {
      rewriter_.keep(
          {.op = Op::kCopy, .out = found->second.id, .a = b_.register_of(source), .where = step.where});
    }
  }

  const Program& old_;
  Program changed_;
  Rewriter rewriter_;
  Builder& b_;
  std::span<const int> wanted_;
  std::map<Register, double> literals_;
  std::vector<bool> has_margin_;  // These two go by register.
  std::vector<bool> is_needed_;
  std::map<Register, Value> margins_;
};

}  // namespace

Program with_margins(const Program& program, std::span<const int> results, Workspace& workspace) {
  return MarginWriter(program, results, workspace).run();
}

}  // namespace mcpi::model
