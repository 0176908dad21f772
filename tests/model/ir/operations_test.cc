// Each test walks the whole table, so a new row is held to the same rules.
#include "model/ir/operations.h"

#include <gtest/gtest.h>

#include <cmath>
#include <limits>
#include <random>
#include <set>

#include "core/distributions.h"
#include "tests/model/helpers.h"
#include "tests/model/probes.h"
#include "tests/model/random_model.h"

namespace mcpi::model {
namespace {

// Ranges that often end at a pole, a turning point or infinity, and points in them that often lie at an end.
class RandomRanges {
 public:
  ValueRange range() {
    const auto [low, high] = std::minmax({end(), end()});
    return std::isinf(low) && low == high ? ValueRange() : ValueRange{low, high};
  }

  double point(ValueRange range) {
    const double low = std::isinf(range.low) ? std::min(range.high, 0.0) - size() : range.low;
    const double high = std::isinf(range.high) ? std::max(range.low, 0.0) + size() : range.high;
    const std::array choices = {low, high, 0.0, low + (high - low) * standard_uniform<double>(word())};
    return std::clamp(choices.at(std::min<u32>(random_() % 6, 3)), low, high);
  }

  u32 word() {
    const u32 any = random_();
    return std::array<u32, 4>{0, ~0U, any, any}.at(random_() % 4);
  }

 private:
  double size() { return std::exp(2 * standard_normal<double>(random_())); }

  double end() {
    const double chosen = std::array{0.0, 1.0, 2.0, kInfinity, size(), size(), size()}.at(random_() % 7);
    return random_() % 3 == 0 ? -chosen : chosen;
  }

  std::mt19937 random_{1};
};

void expect_every_operation_among(const std::vector<Program>& programs) {
  std::set<Op> used;
  for (const Program& program : programs) {
    for (const Instruction& step : program.code) used.insert(step.op);
  }
  for (const Operation& operation : kOperations) EXPECT_TRUE(used.contains(operation.op)) << operation.name;
}

TEST(Operations, HaveNamesOfTheirOwn) {
  std::set<std::string_view> names;
  for (const Operation& operation : kOperations)
    EXPECT_TRUE(names.insert(operation.name).second) << operation.name;
}

TEST(Operations, GiveValuesWithinTheirRanges) {
  RandomRanges random;
  for (const Operation& operation : kOperations) {
    if (operation.form != Form::kDraw && operation.form != Form::kArithmetic) continue;
    int finite = 0;
    for (int trial = 0; trial < 20'000; ++trial) {
      OperandRanges in = {random.range(), random.range(), random.range(), trial % 8 == 0};
      if (in.b_is_a) in.b = in.a;
      const double a = random.point(in.a);
      const double b = in.b_is_a ? a : random.point(in.b);
      const double y = operation.form == Form::kDraw ? operation.quantile(a, b, random.word())
                                                     : operation.value(a, b, random.point(in.c));
      if (!std::isfinite(y)) continue;
      ++finite;
      const ValueRange range = operation.range(operation.value, in);
      const double rounding = 1e-14 * std::abs(y);
      ASSERT_TRUE(y >= range.low - rounding && y <= range.high + rounding)
          << fmt::format("{} of {} in [{}, {}] and {} in [{}, {}] is {}, outside [{}, {}]", operation.name, a,
                         in.a.low, in.a.high, b, in.b.low, in.b.high, y, range.low, range.high);
    }
    EXPECT_GT(finite, 1'000) << operation.name;
  }
}

// The points keep away from multiples of a quarter, where the steps and all poles but tan's lie.
TEST(Operations, HaveSlopesThatMatchDifferences) {
  constexpr double kStep = 1e-6;
  std::mt19937 random(2);
  const auto point = [&] {
    const double quarters = static_cast<double>(random() % 24) - 12;
    return (quarters + 0.4 + 0.2 * standard_uniform<double>(random())) / 4;
  };
  for (const Operation& operation : kOperations) {
    if (operation.form != Form::kArithmetic) continue;
    int finite = 0;
    for (int trial = 0; trial < 900; ++trial) {
      const std::array at = {operation.op == Op::kSelect && trial % 2 == 0 ? 0 : point(), point(), point()};
      const auto moved = [&](int operand, double step) {
        auto there = at;
        there.at(operand) += step;
        return operation.value(there[0], there[1], there[2]);
      };
      if (!std::isfinite(moved(0, 0))) continue;
      ++finite;
      const Slopes slopes = operation.slopes(at[0], at[1], at[2], moved(0, 0));
      for (int i = 0; i < operation.operands; ++i) {
        const double difference = (moved(i, kStep) - moved(i, -kStep)) / (2 * kStep);
        ASSERT_NEAR(slopes.at(i), difference, 1e-7 * (1 + std::abs(difference)))
            << operation.name << " by operand " << i << " at " << at[0] << ", " << at[1];
      }
    }
    EXPECT_GT(finite, 20) << operation.name;
  }
}

TEST(Operations, AreAllProbed) {
  std::vector<Program> programs;
  for (const Probe& probe : make_probes()) programs.push_back(probe.model.program);
  expect_every_operation_among(programs);
}

// These are the models that the conformance suite runs. A new operation needs a formula in random_model.cc.
TEST(Operations, AreAllInTheFirstFiftyRandomModels) {
  std::vector<Program> programs;
  for (u64 seed = 1; seed <= 50; ++seed) programs.push_back(compile(random_model(seed).source).program);
  programs.push_back(
      compile({.text = "param a = 1; over x = 0:a; x", .derivatives = {"a"}}).program);  // For kTimes.
  expect_every_operation_among(programs);
}

}  // namespace
}  // namespace mcpi::model
