#include "cpu/model/machine_code.h"

#include <bit>
#include <cmath>

#include "cpu/model/batch.h"
#include "model/quicken.h"
#include "tests/cpu/model/each_target.h"
#include "tests/cpu/model/philox_source.h"
#include "tests/cpu/model/rows.h"
#include "tests/model/random_model.h"

namespace mcpi::cpu {
namespace {

class MachineCodeTest : public EachTarget {
 protected:
  void SetUp() override {
    EachTarget::SetUp();
    if (best_kernels<double>().vector_bytes < 32) GTEST_SKIP() << "this target has no machine code";
  }
};

// Gives how many instructions the code covers.
template <class T>
int expect_bits_of_the_kernels(const model::Model& model, int size) {
  const BoundProgram bound = bind_values(model.program, model.values);
  const MachineCode code(bound, sizeof(T) == sizeof(float) ? Precision::kSingle : Precision::kDouble);
  Batch<T> plain(bound, size);
  Batch<T> fused(bound, size, code);
  PlainPhiloxSource source(3);
  int differences = 0;
  for (const u64 first : {0, 4096}) {
    plain.run(source, first);
    fused.run(source, first);
    for (std::size_t i = 0; i < model.program.results.size(); ++i) {
      const T* expected = plain.result(i);
      const T* found = fused.result(i);
      for (int lane = 0; lane < size; ++lane) {
        const bool same =
            std::bit_cast<u64>(double{found[lane]}) == std::bit_cast<u64>(double{expected[lane]});
        differences += !same && !(std::isnan(found[lane]) && std::isnan(expected[lane]));
      }
    }
  }
  EXPECT_EQ(differences, 0) << "in " << sizeof(T) << " bytes";
  int covered = 0;
  for (int at = 0; at < std::ssize(model.program.code); ++at) covered += code.covers(at);
  return covered;
}

// Each sample picks three of the values. A chain negates the first, applies the operation, and copies that.
model::Model awkward_model(model::Op op) {
  using enum model::Op;
  constexpr int kChoices = 200;
  const Row<double> numbers = awkward_numbers<double>(1);
  model::Model model{.values = {numbers.begin(), numbers.begin() + kChoices}};
  model::Program& program = model.program;
  program.registers.assign(10, model::Type::kVarying);
  program.registers[0] = model::Type::kInteger;
  program.tables = {{.size = kChoices}};
  program.code = {{.op = kLiteral, .out = 0, .number = kChoices}};
  for (model::Register r = 1; r <= 3; ++r) {
    program.code.insert(
        program.code.end(),
        {{.op = kNext}, {.op = kDrawInteger, .out = r + 3, .a = 0}, {.op = kLoad, .out = r, .a = r + 3}});
  }
  const auto operand = [op](model::Register r) { return r <= info(op).operands ? r : model::kNoRegister; };
  program.code.push_back({.op = kNegate, .out = 9, .a = 1});
  program.code.push_back({.op = op, .out = 7, .a = 9, .b = operand(2), .c = operand(3)});
  program.code.push_back({.op = kCopy, .out = 8, .a = 7});
  program.results = {{.value = 8}};
  return model;
}

TEST_P(MachineCodeTest, EachOperationHasItsKernelsBitsOverTheWholeRange) {
  for (const model::Operation& operation : model::kOperations) {
    if (operation.form != model::Form::kArithmetic || !operation.always_inlined) continue;
    SCOPED_TRACE(operation.name);
    EXPECT_EQ(expect_bits_of_the_kernels<double>(awkward_model(operation.op), kMaxBatch), 3);
    EXPECT_EQ(expect_bits_of_the_kernels<float>(awkward_model(operation.op), kMaxBatch), 3);
  }
}

TEST_P(MachineCodeTest, ChangesNoBitOfARandomModel) {
  for (u64 seed = 0; seed < 200; ++seed) {
    const model::Source source = model::random_model(seed).source;
    SCOPED_TRACE(source.text);
    model::Model model = model::compile(source);
    if (seed % 2 == 0)
      model = model::quicken(model, Precision::kDouble, model::Runner::kInterpreter).value_or(model);
    EXPECT_GT(expect_bits_of_the_kernels<double>(model, 64), 0);
    EXPECT_GT(expect_bits_of_the_kernels<float>(model, kMinBatch), 0);
  }
}

TEST_P(MachineCodeTest, TakesMoreNumbersThanThereAreRegisters) {
  std::string draws;
  std::string sum = "0";
  for (int i = 0; i < 40; ++i) {
    draws += fmt::format("x{} = normal(0, 1)\n", i);
    sum += fmt::format(" + max(x{} / {}.1, x{}) * sqrt(abs(x{}))", i, i, 39 - i, i * 7 % 40);
  }
  EXPECT_GE(expect_bits_of_the_kernels<double>(model::compile({draws + sum}), 32), 200);
  EXPECT_GE(expect_bits_of_the_kernels<float>(model::compile({draws + sum}), 32), 200);
}

MCPI_ON_EACH_TARGET(MachineCodeTest);

}  // namespace
}  // namespace mcpi::cpu
