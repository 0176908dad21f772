#include "cpu/model/kernels.h"

#include <array>
#include <cmath>
#include <limits>
#include <random>
#include <vector>

#include "core/bins/fixed_sum.h"
#include "core/distributions.h"
#include "core/distributions/tabulate.h"
#include "core/moments/accumulator.h"
#include "cpu/model/coordinate_source.h"
#include "model/ir/arithmetic.h"
#include "tests/cpu/model/each_target.h"
#include "tests/cpu/model/rows.h"

namespace mcpi::cpu {
namespace {

using model::Op;

template <class T>
bool within_ulps(T value, double truth, int ulps) {
  using Limits = std::numeric_limits<T>;
  const auto rounded = static_cast<T>(truth);
  if (std::isnan(rounded)) return std::isnan(value);
  if (std::isinf(rounded)) return value == rounded;
  return std::abs(value - rounded) <=
         static_cast<T>(ulps) * (std::abs(rounded) * Limits::epsilon() + Limits::denorm_min());
}

template <class T>
void expect_calculates(Op op) {
  const auto kernel = best_kernels<T>().find(op);
  const bool is_simple = info(op).always_inlined || op == Op::kDivide || op == Op::kSqrt;
  if (!kernel) {
    ASSERT_FALSE(is_simple) << "only library functions may lack a kernel";
    return;
  }
  for (u32 seed = 0; seed < 60; seed += 3) {
    const Row<T> a = awkward_numbers<T>(seed);
    const Row<T> b = awkward_numbers<T>(seed + 1);
    const Row<T> c = awkward_numbers<T>(seed + 2);
    const bool uniform_b = seed % 2;
    Row<T> out;
    kernel({{a.data()}, {uniform_b ? nullptr : b.data(), b[0]}, {c.data()}}, out.data(), kMaxBatch);
    for (int i = 0; i < kMaxBatch; ++i) {
      const T second = b[uniform_b ? 0 : i];
      ASSERT_TRUE(within_ulps(out[i], model::calculate(op, a[i], second, c[i]), is_simple ? 0 : 4))
          << info(op).name << " of " << a[i] << ", " << second << " gave " << out[i] << " in " << sizeof(T)
          << " bytes";
    }
  }
}

// Most lie within 2^(32 - shift) of an end or the middle.
Row<u32> words_near_the_ends(std::mt19937& random, int shift) {
  Row<u32> words;
  for (u32 i = 0; u32 & word : words) {
    const u32 distance = low_word(u64{random()} >> shift);
    word = std::array{distance, ~distance, distance ^ 0x80000000, low_word(random())}[i++ % 4];
  }
  return words;
}

template <class T>
void expect_draws(Op op, double (*truth)(u32), int ulps) {
  std::mt19937 random(5);
  for (int shift = 0; shift <= 32; ++shift) {
    const Row<u32> words = words_near_the_ends(random, shift);
    Row<T> out;
    best_kernels<T>().find(op)({.words = words.data()}, out.data(), kMaxBatch);
    for (int i = 0; i < kMaxBatch; ++i) {
      ASSERT_TRUE(within_ulps(out[i], truth(words[i]), ulps)) << info(op).name << " of " << words[i];
      ASSERT_TRUE(out[i] < 1 || op == Op::kDrawNormal || op == Op::kDrawExponential);
    }
  }
}

using KernelTest = EachTarget;

TEST_P(KernelTest, ArithmeticMatchesTheReferenceOverTheWholeRange) {
  for (const model::Operation& operation : model::kOperations) {
    if (operation.form != model::Form::kArithmetic) continue;
    expect_calculates<double>(operation.op);
    expect_calculates<float>(operation.op);
  }
}

TEST_P(KernelTest, EveryVectorTargetHasTheFunctionsThatAnyHas) {
  if (GetParam() == HWY_SCALAR || GetParam() == HWY_EMU128) GTEST_SKIP() << "this target has no vectors";
  const Kernels<double> here = best_kernels<double>();
  hwy::SetSupportedTargetsForTest(0);
  for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
    hwy::SetSupportedTargetsForTest(target);
    for (const model::Operation& operation : model::kOperations) {
      EXPECT_TRUE(here.find(operation.op) || !best_kernels<double>().find(operation.op)) << operation.name;
    }
  }
}

template <class T>
void expect_exp_ignores_neighbours() {
  const auto kernel = best_kernels<T>().find(Op::kExp);
  if (!kernel) GTEST_SKIP() << "this target has no exp";
  Row<T> alone;
  for (int i = 0; i < kMaxBatch; ++i) alone[i] = static_cast<T>(0.9 * i / kMaxBatch - 0.45);
  Row<T> among_large = alone;
  for (int i = 0; i < kMaxBatch; i += 2) among_large[i] = 5;
  kernel({{alone.data()}}, alone.data(), kMaxBatch);
  kernel({{among_large.data()}}, among_large.data(), kMaxBatch);
  for (int i = 1; i < kMaxBatch; i += 2) ASSERT_EQ(alone[i], among_large[i]) << i;
}

TEST_P(KernelTest, TheExpOfASmallNumberHasTheSameBitsInAnyCompany) {
  expect_exp_ignores_neighbours<double>();
  expect_exp_ignores_neighbours<float>();
}

TEST_P(KernelTest, DrawsMatchTheScalarOnes) {
  expect_draws<double>(Op::kDrawUniform, standard_uniform<double>, 0);
  expect_draws<double>(Op::kDrawComplement, uniform_complement<double>, 0);
  expect_draws<double>(Op::kDrawExponential, standard_exponential<double>, 4);
  expect_draws<double>(Op::kDrawNormal, standard_normal<double>, 32);  // 1 - x^2 may or may not be fused.
  expect_draws<float>(Op::kDrawUniform, standard_uniform<double>, 1);
  expect_draws<float>(Op::kDrawComplement, uniform_complement<double>, 1);
  expect_draws<float>(Op::kDrawExponential, standard_exponential<double>, 4);
  expect_draws<float>(Op::kDrawNormal, standard_normal<double>, 8);
}

template <class T>
void expect_counts(Op op, ExactOperand<T> a, ExactOperand<T> b) {
  const auto kernel = best_kernels<T>().find_counts(op);
  if (!kernel) GTEST_SKIP() << "this target has no vector functions";
  std::mt19937 random(7);
  for (int shift = 0; shift <= 32; shift += 4) {
    const Row<u32> words = words_near_the_ends(random, shift);
    Row<T> out;
    kernel({a, b, words.data()}, out.data(), kMaxBatch);
    for (int i = 0; i < kMaxBatch; ++i) {
      ASSERT_TRUE(within_ulps(out[i], info(op).quantile(a[i], b[i], words[i]), 0))
          << info(op).name << " of " << a[i] << ", " << b[i] << ", " << words[i] << " gave " << out[i];
    }
  }
}

template <class T>
void expect_counts_of_any_arguments() {
  const Row<T> awkward = awkward_numbers<T>(4);
  Row<T> chances;
  Row<T> wholes;
  for (int i = 0; i < kMaxBatch; ++i) {
    chances[i] = static_cast<T>(std::pow(i / 1000.0, 3));
    wholes[i] = static_cast<T>(i * 7 % 101);
  }
  expect_counts<T>(Op::kDrawPoisson, {awkward.data()}, {});
  expect_counts<T>(Op::kDrawPoisson, {wholes.data()}, {});
  expect_counts<T>(Op::kDrawBinomial, {wholes.data()}, {chances.data()});
  expect_counts<T>(Op::kDrawBinomial, {nullptr, 1e9 + 1}, {chances.data()});
  expect_counts<T>(Op::kDrawBinomial, {awkward.data()}, {nullptr, 0.1});
  expect_counts<T>(Op::kDrawBinomial, {nullptr, 20}, {awkward.data()});
}

TEST_P(KernelTest, CountsWithVaryingArgumentsAreTheScalarOnes) {
  expect_counts_of_any_arguments<double>();
  expect_counts_of_any_arguments<float>();
}

template <class Sum, int kDigits>
void expect_same_digits(double term, const FixedTerms<kDigits>& terms, int i) {
  std::array<u64, Sum::kLimbs> expected{};
  Sum::add(term, [&](int limb, u64 digit) { expected.at(limb) += digit; });
  std::array<u64, Sum::kLimbs> found{};
  for (int k = 0; k < kDigits; ++k) found.at(terms.top[i] - k) += std::int64_t{terms.digits[k][i]};
  ASSERT_EQ(found, expected) << term;
}

TEST_P(KernelTest, WeightsAreCutIntoTheDigitsOfThePlainDefinition) {
  for (int power = -120; power <= 50; power += 7) {
    const Row<double> weights = awkward_numbers<double>(power + 120);
    const double scale = std::ldexp(1.0, power);
    WeightTerms terms;
    best_kernels<double>().cut_weights(weights.data(), kMaxBatch, scale, terms);
    for (int i = 0; i < kMaxBatch; ++i) {
      const double scaled =
          std::isnan(weights[i]) ? 0 : std::clamp(weights[i] * scale, -kLargestBinWeight, kLargestBinWeight);
      expect_same_digits<WeightSum>(scaled, terms.weights, i);
      expect_same_digits<SquareSum>(scaled * scaled, terms.squares, i);
    }
  }
}

template <class T>
void expect_looks_up(DrawTable table) {
  std::mt19937 random(6);
  for (int shift = 0; shift <= 32; ++shift) {
    const Row<u32> words = words_near_the_ends(random, shift);
    Row<T> out;
    best_kernels<T>().look_up(table, words.data(), out.data(), kMaxBatch);
    for (int i = 0; i < kMaxBatch; ++i)
      ASSERT_TRUE(within_ulps(out[i], look_up_draw(table, words[i]), 4)) << words[i];
  }
}

TEST_P(KernelTest, LooksUpDrawsInEachKindOfTable) {
  for (const std::vector<u32>& words : {tabulate_gamma(0.5), tabulate_beta(1e-3, 2), tabulate_poisson(50),
                                        tabulate_binomial(1e4, 0.9), tabulate_binomial(1e9, 0.7)}) {
    expect_looks_up<double>(draw_table(words.data()));
    expect_looks_up<float>(draw_table(words.data()));
  }
}

template <class T>
void expect_indexes_and_gathers() {
  constexpr int kCells = 100;
  std::vector<double> table(kCells);
  for (int cell = 0; cell < kCells; ++cell) table[cell] = 0.1 * cell - 3;
  const Row<T> from_one = awkward_numbers<T>(1);
  Row<T> indices;
  Row<T> found;
  best_kernels<T>().find(Op::kIndex)({{from_one.data()}, {nullptr, kCells}}, indices.data(), kMaxBatch);
  best_kernels<T>().gather(table.data(), indices.data(), found.data(), kMaxBatch);
  for (int i = 0; i < kMaxBatch; ++i) {
    const double index = model::checked_index(from_one[i], kCells);
    ASSERT_TRUE(within_ulps(indices[i], index, 0)) << from_one[i];
    ASSERT_TRUE(within_ulps(found[i], std::isnan(index) ? index : table[static_cast<int>(index)], 0))
        << from_one[i];
  }
}

TEST_P(KernelTest, IndicesAreCheckedAndReadAsByTheScalarMachine) {
  expect_indexes_and_gathers<double>();
  expect_indexes_and_gathers<float>();
}

TEST_P(KernelTest, MarksEveryValueButZeroWithinTheSize) {
  const Row<float> values = awkward_numbers<float>(2);
  constexpr int kSize = kMaxBatch - kMinBatch;
  std::vector<u64> bits(kMaxBatch / 64, ~u64{0});
  best_kernels<float>().mark_nonzero(values.data(), kSize, bits.data());
  for (int i = 0; i < kMaxBatch; ++i)
    ASSERT_EQ(bits[i / 64] >> (i % 64) & 1, i < kSize && values[i] != 0) << i;
}

Row<double> skewed_values(double scale) {
  std::mt19937 random(9);
  Row<double> values;
  for (double& value : values) value = scale * std::max(standard_normal<double>(random()), 0.0);
  return values;
}

TEST_P(KernelTest, SummariesMatchTheAccumulator) {
  for (const double scale : {1.0, -1e-200, 1e300}) {
    const Row<double> values = skewed_values(scale);
    Row<double> deviations;
    Accumulator<double> accumulator;
    for (int count = 1; count <= kMaxBatch; ++count) {
      accumulator.add(values[count - 1], count);
      Moments expected = accumulator.moments();
      const Moments found =
          best_kernels<double>().summarize(values.data(), 0, count, deviations.data()).moments;
      ASSERT_NEAR(found.mean / scale, expected.mean / scale, 1e-14);
      ASSERT_NEAR(found.squares, expected.squares, 1e-12 * expected.squares);
      expected.mean = found.mean;
      expected.squares = found.squares;
      ASSERT_EQ(found, expected);
    }
  }
}

TEST_P(KernelTest, SummariesHaveTheSameBitsAsOnTheBestTarget) {
  const Row<double> values = skewed_values(3);
  Row<double> deviations;
  const Moments here = best_kernels<double>().summarize(values.data(), 0, 250, deviations.data()).moments;
  hwy::SetSupportedTargetsForTest(0);
  EXPECT_EQ(best_kernels<double>().summarize(values.data(), 0, 250, deviations.data()).moments, here);
}

TEST_P(KernelTest, SummariesSeeAValueThatIsNotFiniteOnlyWithinTheCount) {
  for (const double bad : {model::kNan, numeric::infinity(), -numeric::infinity()}) {
    for (const int at : {0, 7, 99, 100}) {
      Row<double> values = skewed_values(1);
      Row<double> deviations;
      values[at] = bad;
      const Moments found =
          best_kernels<double>().summarize(values.data(), 512, 100, deviations.data()).moments;
      EXPECT_EQ(found.first_not_finite, at < 100 ? 512 + at : kAllFinite);
    }
  }
}

MCPI_ON_EACH_TARGET(KernelTest);

}  // namespace
}  // namespace mcpi::cpu
