#include "model/ir/rewriter.h"

#include <gtest/gtest.h>

#include "model/ir/verify.h"
#include "model/passes/passes.h"
#include "tests/model/helpers.h"
#include "tests/model/random_model.h"

namespace mcpi::model {
namespace {

Model after(std::initializer_list<Pass> passes, Model model) {
  Workspace workspace(model.values);
  for (const Pass pass : passes) {
    model.program = pass(model.program, workspace);
    verify(model.program);
  }
  model.values = workspace.values();
  return model;
}

Program keep_all(const Program& program, Workspace& workspace) {
  Rewriter rewriter(program, workspace);
  for (const Instruction& step : program.code) rewriter.keep(step);
  return std::move(rewriter).finish();
}

// a + b becomes a - (-1 * b), which has the same bits. The builder may lift or reuse the product.
Program subtract_instead(const Program& program, Workspace& workspace) {
  Rewriter rewriter(program, workspace);
  for (const Instruction& step : program.code) {
    if (step.op == Op::kAdd && program.registers[step.out] == Type::kVarying) {
      Builder& b = rewriter.builder_at(step);
      rewriter.replace(step, b.subtract(in_register(step.a), b.multiply(constant(-1), in_register(step.b))));
    } else {
      rewriter.keep(step);
    }
  }
  return std::move(rewriter).finish();
}

void expect_same_results(const Model& model, const Model& rewritten, u64 seed) {
  const std::vector<u32> words = random_words(seed, model.program.dimension);
  EXPECT_EQ(rewritten.program.dimension, model.program.dimension) << seed;
  EXPECT_EQ(evaluate(rewritten, words), evaluate(model, words)) << seed;
}

TEST(Rewriter, ChangesNothingThatAPassKeeps) {
  for (u64 seed = 0; seed < 100; ++seed) {
    const Model model = compile(random_model(seed).source);
    const Program copy = after({keep_all}, model).program;
    EXPECT_EQ(listing(copy), listing(model.program));
    EXPECT_EQ(copy.cost, model.program.cost);
    EXPECT_EQ(copy.variables.size(), model.program.variables.size());
  }
}

TEST(Rewriter, GivesLegalProgramsWhichTheOtherPassesTakeAgain) {
  for (u64 seed = 0; seed < 200; ++seed) {
    const Model model = compile(random_model(seed).source);
    const Model rewritten = after({subtract_instead}, model);
    EXPECT_GT(rewritten.program.cost, model.program.cost);
    expect_same_results(model, rewritten, seed);
    expect_same_results(model, after({assign_types, drop_proven_checks, prune}, rewritten), seed);
  }
}

TEST(Rewriter, LiftsNewCodeOutOfALoopThatDoesNotChangeIt) {
  Program program =
      after({subtract_instead}, compile({"over x = 0:1; s = 0; for i in 1:9 { s = s + x }; s"})).program;
  const auto position = [&](Op op) { return std::ranges::find(program.code, op, &Instruction::op); };
  EXPECT_LT(position(Op::kMultiply), position(Op::kLoop));
  EXPECT_GT(position(Op::kSubtract), position(Op::kLoop));
}

TEST(Rewriter, NeitherLiftsNorReusesWhatIsMadeFromACarriedNumber) {
  const Model model = compile({"over x = 0:1; s = x; for i in 1:3 { s = x + s }; x + s"});
  expect_same_results(model, after({subtract_instead}, model), 1);
}

}  // namespace
}  // namespace mcpi::model
