// The GPU's forms of some functions and of the normal quantile, on the host. Only the hardware's first
// guesses differ on a device, where model_kernel_test.cc checks them.
#include "gpu/model/device/quick_math.h"

#include <gtest/gtest.h>

#include <cmath>
#include <limits>
#include <numbers>
#include <random>

#include "gpu/model/normal_tables.h"
#include "tests/core/telling_words.h"

namespace mcpi::gpu {
namespace {

Quick<double> table_exp(double x) {
  return quick_exp(x, [](u32 k) { return PowersOfTwo().bits[k % 32]; });
}

TEST(QuickExp, IsWithinItsUlps) {
  std::mt19937 random(1);
  for (int i = 0; i < 300'000; ++i) {
    const double x = std::ldexp(std::uniform_real_distribution(-699.9, 699.9)(random), -(i % 20));
    const auto [value, valid] = table_exp(x);
    ASSERT_TRUE(valid) << x;
    const long double ulp = std::ldexp(std::numeric_limits<double>::epsilon(), std::ilogb(value));
    ASSERT_LT(std::abs(value - std::exp(static_cast<long double>(x))), 1.1 * ulp) << x;
  }
  EXPECT_EQ(table_exp(0).value, 1);
}

TEST(QuickExp, LeavesTheEndsOfTheRange) {
  for (const double x : {700.001, 1e10, 1e300, 1e308, numeric::infinity(), numeric::not_a_number()}) {
    EXPECT_FALSE(table_exp(x).valid) << x;
    EXPECT_FALSE(table_exp(-x).valid) << x;
  }
}

// In ulps, over floats of both signs, wherever the quick form is valid. It must be so from 2^-60 up to
// `reach`.
template <class Truth>
double worst_error(Quick<float> (*quick)(float), Truth truth, float reach) {
  double worst = 0;
  for (u64 bits = 0; bits < u64{1} << 32; bits += 9973) {
    const auto x = std::bit_cast<float>(low_word(bits));
    const auto [value, valid] = quick(x);
    const bool is_usual = x > 0x1p-60 && x < reach;
    EXPECT_TRUE(valid || !is_usual) << x;
    const double expected = truth(x);
    if (!valid || value == expected) continue;
    const double error = std::abs(value - expected) / std::ldexp(0x1p-23, std::ilogb(expected));
    if (!(error <= worst)) worst = std::isnan(error) ? numeric::infinity() : error;
  }
  return worst;
}

TEST(QuickFunctions, AreWithinTheirUlpsInSinglePrecision) {
  EXPECT_LT(worst_error(quick_exp, [](double x) { return std::exp(x); }, 87), 5.5);
  EXPECT_LT(worst_error(quick_sine<0>, [](double x) { return std::sin(x); }, 32768), 2.5);
  EXPECT_LT(worst_error(quick_sine<1>, [](double x) { return std::cos(x); }, 32768), 2.5);
  EXPECT_LT(worst_error(quick_root, [](double x) { return std::sqrt(x); }, 3e38f), 0.5001);
}

// Of any bits at all, so with zeros, subnormals, infinities and NaNs.
template <class T, class Bits>
void expect_true_quotients() {
  using Limits = std::numeric_limits<T>;
  std::mt19937_64 random(1);
  const auto any = [&] {
    constexpr std::array<T, 4> kEnds = {0, Limits::infinity(), Limits::max(), Limits::denorm_min()};
    return random() % 16 == 0 ? kEnds.at(random() % 4) : std::bit_cast<T>(static_cast<Bits>(random()));
  };
  int quick = 0;
  for (int i = 0; i < 300'000; ++i) {
    const T a = any();
    const T b = any();
    const auto [value, valid] = quick_quotient(a, b);
    quick += valid;
    if (valid && std::isnormal(1 / b)) {
      ASSERT_EQ(value, a / b) << a << " / " << b;
    }
    if (!std::isfinite(1 / b) || !std::isfinite(b)) {
      ASSERT_FALSE(valid) << a << " / " << b;
    }
  }
  EXPECT_GT(quick, 100'000);
}

TEST(QuickQuotient, IsTheTrueOneWhereItIsValid) {
  expect_true_quotients<float, u32>();
  expect_true_quotients<double, u64>();
}

// How far z is from the word's quantile, as a share of z.
double relative_error(double z, u32 word) {
  const long double x = (word + 0.5L) * 0x1p-31L - 1;
  const long double scaled = std::abs(z) / std::numbers::sqrt2_v<long double>;
  const long double miss = scaled < 1 ? std::erf(scaled) - std::abs(x) : 1 - std::abs(x) - std::erfc(scaled);
  const long double slope = 2 * std::numbers::inv_sqrtpi_v<long double> * std::exp(-scaled * scaled);
  return z * x > 0 ? static_cast<double>(std::abs(miss / slope / scaled)) : 1;
}

TEST(QuickNormal, IsTheQuantileInBothPrecisions) {
  const NormalTables tables = make_normal_tables();
  const auto cubic_of = [&](u32 key) { return tables.cubics.at(key / NormalCubic::kSpacing); };
  std::vector<u32> words = test::telling_words(2000);
  for (u32 word = 0x3FFFFF00; word < 0x40000100; ++word) words.insert(words.end(), {word, ~word});
  for (const u32 word : words) {
    ASSERT_LT(relative_error(normal_from_nodes(tables.nodes.data(), word), word), 2.2e-12) << word;
    ASSERT_LT(relative_error(normal_from_lines(tables.lines.data(), word), word), 7e-7) << word;
    ASSERT_LT(relative_error(cubic_normal(word, cubic_of), word), 4e-7) << word;
  }
}

TEST(QuickNormal, IsSymmetricAndRisesStrictlyBetweenNodes) {
  const NormalTables tables = make_normal_tables();
  const auto normal = [&](u32 word) { return normal_from_nodes(tables.nodes.data(), word); };
  for (u32 i = 0; i + 1 < kNodeCount; ++i) {
    const u32 high = kFirstNode + i * kNodeSpacing + kNodeSpacing / 2;
    const auto seam = static_cast<u32>(numeric::from_bits(u64{high} << 32) * 0x1p31);
    for (u32 word = std::max(seam, 1U) - 1; word <= seam; ++word) {
      ASSERT_EQ(normal(word), -normal(~word));
      ASSERT_LT(normal(word), normal(word + 1)) << word;
    }
  }
}

}  // namespace
}  // namespace mcpi::gpu
