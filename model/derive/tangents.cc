#include "model/derive/tangents.h"

#include <map>

#include "model/derive/chain_rule.h"
#include "model/derive/dependences.h"
#include "model/derive/variants.h"
#include "model/ir/symbol.h"

namespace mcpi::model {
namespace {

// How a draw moves with its operands, at the same coordinate. All the params share them.
class DrawSlopes {
 public:
  explicit DrawSlopes(Builder& builder) : b_(builder) {}

  Value by(int operand, const Done& draw) {
    const auto [entry, added] = found_.try_emplace({draw.step.out, operand});
    if (added)
      entry->second =
          draw.step.op == Op::kDrawTruncatedNormal ? by_end(operand, draw) : by_shape(operand, draw);
    return entry->second;
  }

 private:
  Symbol redrawn(Op op, const Operands& operands, const Done& draw) {
    const std::optional<Value> tail = draw.step.c == kNoRegister ? std::nullopt : std::optional(operands[2]);
    return {b_, b_.draw(op, std::span(operands).first(info(op).operands), tail)};
  }

  // A fixed shape gives fixed draws, which are quick.
  Value by_shape(int operand, const Done& draw) {
    const auto with_shape = [&](Symbol shape) {
      Operands moved = draw.operands;
      moved.at(operand) = shape.value;
      return redrawn(draw.step.op, moved, draw);
    };
    return slope_by_differences(with_shape, Symbol(b_, draw.operands.at(operand))).value;
  }

  // The share of the probability on the end's far side, times the density at that end over the draw's own.
  // The draw is measured from the mode, which may be that end.
  Value by_end(int operand, const Done& draw) {
    const Symbol low(b_, draw.operands[0]);
    const Symbol high(b_, draw.operands[1]);
    const Symbol z = Symbol(b_, draw.value) + of(Op::kMin, of(Op::kMax, low, 0), high);
    const Symbol end = operand == 0 ? low : high;
    const Symbol share = redrawn(operand == 0 ? Op::kDrawComplement : Op::kDrawUniform, draw.operands, draw);
    const Symbol is_mode = operand == 0 ? of(Op::kLess, 0, low) : of(Op::kLess, high, 0);
    return (share * of(Op::kExp, (z - end) * (z + end) / 2) - is_mode).value;
  }

  Builder& b_;
  std::map<std::pair<Register, int>, Value> found_;
};

class TangentVariant final : public Variant {
 public:
  TangentVariant(std::vector<bool> own, int param, Builder& builder, TracedTangents& traced,
                 DrawSlopes& draws)
      : Variant(std::move(own)), param_(param), b_(builder), traced_(traced), draws_(draws) {}

  bool is_twin() const override { return false; }
  Value known(Value original, int /*position*/) override { return traced_.of(original, param_); }

  std::optional<Value> work_out(const Done& done, const Operands& own) override {
    const Op op = done.step.op;
    if (info(op).form != Form::kDraw)
      return tangent_of(b_, op, done.step.seam, done.operands, done.value, own);
    Value sum = constant(0);
    for (int i = 0; i < info(op).operands; ++i) {
      if (!own.at(i).is(0)) sum = b_.add(sum, b_.apply(Op::kTimes, draws_.by(i, done), own.at(i)));
    }
    return sum;
  }

 private:
  int param_;
  Builder& b_;
  TracedTangents& traced_;
  DrawSlopes& draws_;
};

}  // namespace

Program add_tangents(const Program& program, std::span<const Tangent> wanted, Workspace& workspace) {
  std::map<int, std::vector<Result>> by_param;
  for (const auto [result, param] : wanted) by_param[param].push_back(program.results[result]);

  Rewriter rewriter(program, workspace);
  Builder& builder = rewriter.builder_at({});
  TracedTangents traced(builder, [](int /*leaf*/, int /*its_param*/) { return constant(1); });
  DrawSlopes draws(builder);
  const Dependences dependences(program, workspace, Dependences::On::kParams);
  std::vector<std::unique_ptr<Variant>> tangents;
  std::map<int, int> variant_of;
  for (const auto& [param, results] : by_param) {
    variant_of[param] = static_cast<int>(tangents.size());
    tangents.push_back(std::make_unique<TangentVariant>(
        dependences.between(bit_of(param), &Dependence::slides, results), param, builder, traced, draws));
  }

  Variants variants(program, rewriter, tangents);
  std::vector<Result> added;
  for (const auto [result, param] : wanted) {
    added.push_back(variants.result_in(variant_of[param], program.results[result]));
    added.back().shown = false;
  }
  return std::move(variants).finish(added);
}

}  // namespace mcpi::model
