// The one file that includes Boost.Math's distributions, which are slow to compile.
#include "core/distributions.h"

#include <gtest/gtest.h>

#include <boost/math/special_functions/erf.hpp>
#include <boost/math/special_functions/gamma.hpp>
#include <cmath>
#include <limits>
#include <numbers>
#include <random>
#include <vector>

#include "core/distributions/poisson_table.h"
#include "tests/core/telling_words.h"

namespace mcpi {
namespace {

using test::kMiddleWord;
using test::telling_words;

constexpr u32 kLastWord = ~u32{0};
constexpr double kFloatUlp = std::numeric_limits<float>::epsilon();

double cell_centre(u32 word) { return (word + 0.5) * 0x1p-32; }

TEST(Uniform, IsTheCellsCentreAndNeverAnEnd) {
  for (const u32 word : telling_words(20)) {
    const double u = cell_centre(word);
    ASSERT_EQ(standard_uniform<double>(word), u);
    ASSERT_EQ(uniform_complement<double>(word), 1 - u);
    ASSERT_NEAR(standard_uniform<float>(word), u, u * kFloatUlp);
    ASSERT_NEAR(uniform_complement<float>(word), 1 - u, (1 - u) * kFloatUlp);
    ASSERT_LT(standard_uniform<float>(word), 1);
  }
}

TEST(Exponential, KeepsItsDigitsInBothTails) {
  for (const u32 word : telling_words(200)) {
    const double truth = -std::log1p(-cell_centre(word));
    ASSERT_NEAR(standard_exponential<double>(word), truth, truth * 1e-15) << word;
    ASSERT_NEAR(standard_exponential<float>(word), truth, truth * 3 * kFloatUlp) << word;
  }
}

TEST(Normal, MatchesBoost) {
  for (const u32 word : telling_words(500)) {
    const double truth = -std::numbers::sqrt2 * boost::math::erfc_inv(2 * cell_centre(word));
    ASSERT_NEAR(standard_normal<double>(word), truth, std::abs(truth) * 3e-12) << word;
    ASSERT_NEAR(standard_normal<float>(word), truth, std::abs(truth) * 6 * kFloatUlp) << word;
  }
  EXPECT_GT(standard_normal<float>(kLastWord), 6.33);
  EXPECT_LT(standard_normal<float>(0), -6.33);
}

TEST(Normal, IsSymmetricAndRisesStrictlyInDouble) {
  std::vector<u32> words = telling_words(100);
  const auto seam = static_cast<u32>((1 - std::sqrt(1 - kNormalTailBelow)) * 0x1p31);
  for (u32 word = seam - 3; word < seam + 3; ++word) words.push_back(word);
  for (const u32 word : words) {
    ASSERT_EQ(standard_normal<double>(word), -standard_normal<double>(~word));
    if (word == kLastWord) continue;
    ASSERT_LT(standard_normal<double>(word), standard_normal<double>(word + 1)) << word;
  }
}

double poisson_cdf(double mean, double count) {
  return count < 0 ? 0 : boost::math::gamma_q(count + 1, mean);
}

// Checks the words on each side of the distribution function's steps, where a small error would show.
template <class Draw>
void expect_poisson_steps(double mean, Draw draw) {
  constexpr double kSlack = 1e-11;
  for (int tenths = -70; tenths <= 120; ++tenths) {
    const double step = poisson_cdf(mean, std::floor(mean + tenths * std::sqrt(mean + 1) / 10));
    const auto above = static_cast<u64>(std::llround(step * 0x1p32));
    for (const u32 word : {low_word(above - 1), low_word(above)}) {
      const double count = draw(word);
      ASSERT_GE(poisson_cdf(mean, count), cell_centre(word) - kSlack) << mean << " " << word;
      ASSERT_LT(poisson_cdf(mean, count - 1), cell_centre(word) + kSlack) << mean << " " << word;
    }
  }
}

TEST(Poisson, MatchesBoostAtItsSteps) {
  for (const double mean : {1e-12, 0.001, 1.0, 7.3, 31.999, 32.0, 35.1, 50.0, 333.3, 5e3, 1e6, 1e8 + 0.5}) {
    expect_poisson_steps(mean, [&](u32 word) { return poisson(mean, word); });
  }
}

TEST(Poisson, TableMatchesBoostAtItsSteps) {
  for (const double mean : {1e-12, 0.001, 1.0, 7.3, 50.0, 333.3, 1e6, kMaxPoissonTableMean}) {
    const std::vector<u32> table = make_poisson_table(mean);
    ASSERT_FALSE(table.empty());
    expect_poisson_steps(mean, [&](u32 word) { return look_up_count(count_table(table.data()), word); });
  }
}

TEST(Poisson, TableGuessesNearlyEveryCountAndABlankOneNone) {
  const std::vector<u32> words = make_poisson_table(50);
  const std::vector<u32> blank = blank_poisson_table();
  int searches = 0;
  for (u32 i = 0; i < 100'000; ++i) {
    const u32 word = i * 0x9E3779B9;
    const CountGuess count = guess_count(count_table(words.data()), word);
    searches += !count.valid;
    ASSERT_EQ(count.valid ? count.value : look_up_count(count_table(words.data()), word), poisson(50.0, word))
        << word;
    ASSERT_FALSE(guess_count(count_table(blank.data()), word).valid);
  }
  EXPECT_LT(searches, 500);
  EXPECT_TRUE(count_table(blank.data()).shift == kBlankShift);
  EXPECT_FALSE(count_table(words.data()).shift == kBlankShift);
}

// Boost's series don't converge here, but the next term of Cornish and Fisher's is under 1e-6.
TEST(Poisson, IsRightAtTheLargestMean) {
  for (const u32 word : telling_words(5)) {
    const auto z = standard_normal<double>(word);
    const double excess = z * std::sqrt(kMaxPoissonMean) + (z * z + 2) / 6;
    ASSERT_NEAR(poisson(kMaxPoissonMean, word) - kMaxPoissonMean, excess - 0.5, 0.501) << word;
  }
}

TEST(Poisson, OfMeanZeroIsZero) {
  const std::vector<u32> table = make_poisson_table(0);
  for (const u32 word : {u32{0}, kMiddleWord, kLastWord}) {
    EXPECT_EQ(poisson(0.0, word), 0);
    EXPECT_EQ(look_up_count(count_table(table.data()), word), 0);
  }
}

TEST(Poisson, OfABadMeanIsNotANumber) {
  for (const double mean : {-1e-300, 2 * kMaxPoissonMean, numeric::infinity(), numeric::not_a_number()}) {
    EXPECT_TRUE(std::isnan(poisson(mean, kMiddleWord))) << mean;
    EXPECT_TRUE(make_poisson_table(mean).empty()) << mean;
  }
}

}  // namespace
}  // namespace mcpi
