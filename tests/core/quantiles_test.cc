// Each quantile, and its table, against Boost.Math's distribution function in long double.
#include <gtest/gtest.h>

#include <algorithm>
#include <boost/math/special_functions/beta.hpp>
#include <boost/math/special_functions/gamma.hpp>
#include <cmath>
#include <functional>
#include <limits>
#include <numbers>
#include <vector>

#include "core/distributions.h"
#include "core/distributions/tabulate.h"
#include "tests/core/telling_words.h"

namespace mcpi {
namespace {

using Long = long double;
using Draw = std::function<double(u32 word)>;
using Truth = std::function<Long(Long x, bool above)>;  // The probability on one side of x.

constexpr double kInf = std::numeric_limits<double>::infinity();
constexpr double kNotANumber = std::numeric_limits<double>::quiet_NaN();

// The telling words are all near an end or the middle.
std::vector<u32> words_all_over() {
  std::vector<u32> words = test::telling_words(1);
  for (u32 i = 1; i <= 100; ++i) words.push_back(i * 0x9E3779B9);
  return words;
}

// By how much the probability up to x passes the word's, as the smaller tail tells it.
Long excess_at(const Truth& truth, Long x, u32 word) {
  const Tails tails = tails_of(word);
  return tails.below < tails.above ? truth(x, false) - tails.below : tails.above - truth(x, true);
}

void expect_quantiles(const Draw& draw, const Truth& truth) {
  for (const u32 word : words_all_over()) {
    const Long x = draw(word);
    const Long slack = 1e-9 * std::abs(x) + 1e-280;
    const Long rounding = 1e-18 * standard_uniform<double>(std::min(word, ~word));  // Of the truth.
    ASSERT_LE(excess_at(truth, x - slack, word), rounding) << word << " gave " << x;
    ASSERT_GE(excess_at(truth, x + slack, word), -rounding) << word << " gave " << x;
  }
}

// Tries the words on each side of the distribution function's steps too, where a small error would show.
void expect_counts(const Draw& draw, const Truth& truth) {
  constexpr double kSlack = 1e-11;
  std::vector<u32> words = test::telling_words(1);
  for (u32 i = 1; i <= 20; ++i) {
    const auto past = static_cast<u64>(std::llround(truth(draw(i * 0x9E3779B9), false) * 0x1p32));
    words.insert(words.end(), {low_word(past - 1), low_word(past)});
  }
  for (const u32 word : words) {
    const double count = draw(word);
    ASSERT_EQ(count, std::floor(count));
    ASSERT_GE(excess_at(truth, count, word), -kSlack) << word << " gave " << count;
    ASSERT_LT(excess_at(truth, count - 1, word), kSlack) << word << " gave " << count;
  }
}

// A table's pieces meet at the multiples of powers of two.
void expect_rises(const Draw& draw) {
  std::vector<u32> words = words_all_over();
  for (u32 i = 1; i < 1024; ++i) words.insert(words.end(), {i, i << 11, i << 22, -i, -(i << 11)});
  for (const u32 word : words) {
    if (word == 0) continue;
    ASSERT_LE(draw(word - 1), draw(word)) << word;
  }
}

void expect_both(decltype(expect_quantiles) expect, const std::function<double(Tails)>& quantile,
                 const std::vector<u32>& table, const Truth& truth) {
  const Draw direct = [&](u32 word) { return quantile(tails_of(word)); };
  expect(direct, truth);
  expect_rises(direct);

  SCOPED_TRACE("from its table");
  ASSERT_FALSE(table.empty());
  EXPECT_EQ(table.size() % 4, 0);
  EXPECT_LE(table.size() * sizeof(u32), 800'000);
  const Draw tabulated = [&](u32 word) { return look_up_draw(draw_table(table.data()), word); };
  expect(tabulated, truth);
  expect_rises(tabulated);
}

Long beta_tail(Long a, Long b, Long x, bool above) {
  x = std::clamp<Long>(x, 0, 1);
  return above ? boost::math::ibetac(a, b, x) : boost::math::ibeta(a, b, x);
}

Long t_tail(Long freedom, Long x, bool above) {
  const Long outside = x * x < 1 ? 1 - beta_tail(0.5, freedom / 2, x * x / (freedom + x * x), false)
                                 : beta_tail(freedom / 2, 0.5, freedom / (freedom + x * x), false);
  return (x > 0) == above ? outside / 2 : 1 - outside / 2;
}

Long normal_between(Long from, Long to) {
  if (to <= 0 && from < 0) return normal_between(-to, -from);
  const Long scale = 1 / std::numbers::sqrt2_v<Long>;
  return from < 1 ? std::erf(to * scale) - std::erf(from * scale)
                  : std::erfc(from * scale) - std::erfc(to * scale);
}

TEST(Gamma, MatchesBoost) {
  for (const double shape : {1e-3, 0.02, 0.1, 0.5, 1.0, 2.5, 9.9, 29.0, 31.0, 400.0, 1e6}) {
    SCOPED_TRACE(shape);
    const Truth truth = [=](Long x, bool above) -> Long {
      if (x <= 0) return above;
      return above ? boost::math::gamma_q(Long{shape}, x) : boost::math::gamma_p(Long{shape}, x);
    };
    expect_both(expect_quantiles, std::bind_front(gamma_quantile, shape), tabulate_gamma(shape), truth);
  }
}

TEST(Beta, MatchesBoost) {
  const std::vector shapes = {1e-3, 0.4, 3.0, 70.0, 1e6};
  for (const double a : shapes) {
    for (const double b : shapes) {
      SCOPED_TRACE(testing::Message() << a << ", " << b);
      expect_both(expect_quantiles, std::bind_front(beta_quantile, a, b), tabulate_beta(a, b),
                  std::bind_front(beta_tail, a, b));
    }
  }
}

// In the middle, a billionth of the quantile moves the probability by less than a long double can show. So
// that part is held to the probability between the quantile and 0.
TEST(StudentT, MatchesBoost) {
  for (const double freedom : {0.2, 1.0, 2.0, 4.5, 30.0, 1e3, 1e6}) {
    SCOPED_TRACE(freedom);
    const std::vector<u32> table = tabulate_student_t(freedom);
    expect_both(expect_quantiles, std::bind_front(student_t_quantile, freedom), table,
                std::bind_front(t_tail, freedom));
    for (const double x : {student_t_quantile(freedom, tails_of(test::kMiddleWord)),
                           look_up_draw(draw_table(table.data()), test::kMiddleWord)}) {
      EXPECT_NEAR(beta_tail(0.5, freedom / 2, x * x / freedom, false) * 0x1p32, 1, 1e-9);
    }
  }
}

TEST(TruncatedNormal, MatchesTheErrorFunction) {
  const std::vector<std::pair<double, double>> cuts = {{-kInf, kInf}, {0, kInf},  {-kInf, 0},   {-2.1, kInf},
                                                       {-1, 1},       {-1e-3, 3}, {0.5, 0.501}, {9.9, 10.5},
                                                       {40, kInf},    {-41, -40}, {-7, -6},     {100, 101}};
  for (const auto& [low, high] : cuts) {
    SCOPED_TRACE(testing::Message() << low << ", " << high);
    const Truth truth = [from = Long{low}, to = Long{high}](Long distance, bool above) {
      // A long double can't hold the mode plus a distance much under 1e-9, so those go by the density.
      const Long mode = std::clamp<Long>(0, from, to);
      const Long density = std::exp(-mode * (mode + distance) / 2) * std::sqrt(2 / std::numbers::pi_v<Long>);
      if (std::abs(distance) < 1e-7 && mode == (above ? to : from)) {
        return std::abs(distance) * density / normal_between(from, to);
      }
      const Long x = std::clamp(mode + distance, from, to);
      return (above ? normal_between(x, to) : normal_between(from, x)) / normal_between(from, to);
    };
    expect_both(expect_quantiles, std::bind_front(truncated_normal_from_mode, low, high),
                tabulate_truncated_normal(low, high), truth);
  }
}

TEST(Binomial, MatchesBoostAtItsSteps) {
  const std::vector<std::pair<double, double>> cases = {
      {1, 0.3},    {10, 1e-9}, {100, 0.02}, {100, 0.5},  {199, 0.5}, {201, 0.5},  {5000, 0.998575},
      {1e4, 0.01}, {3e6, 0.4}, {1e9, 1e-8}, {1e9, 2e-7}, {1e9, 0.3}, {1e9, 0.998}};
  for (const auto& [n, p] : cases) {
    SCOPED_TRACE(testing::Message() << n << ", " << p);
    const Truth truth = [trials = n, chance = p](Long k, bool above) -> Long {
      if (k < 0 || k >= trials) return (k < 0) == above;
      return beta_tail(k + 1, trials - k, chance, !above);
    };
    expect_both(expect_counts, std::bind_front(binomial_quantile, n, p), tabulate_binomial(n, p), truth);
  }
}

TEST(NegativeBinomial, MatchesBoostAtItsSteps) {
  const std::vector<std::pair<double, double>> cases = {{1, 0.5},    {3, 0.2},     {2.5, 0.03},  {1e-3, 0.5},
                                                        {0.5, 2e-3}, {0.5, 1e-6},  {1e-3, 1e-6}, {80, 0.3},
                                                        {1e6, 0.5},  {1e6, 0.9999}};
  for (const auto& [r, p] : cases) {
    SCOPED_TRACE(testing::Message() << r << ", " << p);
    const Truth truth = [successes = r, chance = p](Long k, bool above) -> Long {
      return k < 0 ? above : beta_tail(successes, k + 1, chance, above);
    };
    expect_both(expect_counts, std::bind_front(negative_binomial_quantile, r, p),
                tabulate_negative_binomial(r, p), truth);
  }
}

TEST(Counts, ThatAreCertainHaveOneValue) {
  const auto looked_up = [](const std::vector<u32>& table, u32 word) {
    return look_up_draw(draw_table(table.data()), word);
  };
  for (const u32 word : {0U, test::kMiddleWord, ~0U}) {
    for (const auto& [n, p] : {std::pair{0.0, 0.5}, {7.0, 0.0}, {7.0, 1.0}, {kMaxTrials, 1.0}}) {
      EXPECT_EQ(binomial_quantile(n, p, tails_of(word)), n * p);
      EXPECT_EQ(looked_up(tabulate_binomial(n, p), word), n * p);
    }
    EXPECT_EQ(negative_binomial_quantile(3, 1, tails_of(word)), 0);
    EXPECT_EQ(looked_up(tabulate_negative_binomial(3, 1), word), 0);
  }
}

TEST(Quantiles, AreRightWhereOtherLibrariesHaveBeenWrong) {
  EXPECT_NEAR(gamma_quantile(0.1, {1e-6, 1 - 1e-6}), 6.073048362e-61, 1e-70);
  EXPECT_NEAR(38 + truncated_normal_from_mode(38, kInf, {0.5, 0.5}), 38.01822375, 1e-8);
  EXPECT_EQ(binomial_quantile(5000, 0.998575, {0.0005, 0.9995}), 4983);
  EXPECT_NEAR(7.8 + 0.2 * beta_quantile(3, 3, {0.95, 0.05}), 7.962148925, 1e-9);
}

TEST(Quantiles, OfBadArgumentsAreNotNumbersAndHaveNoTables) {
  const Tails tails = tails_of(12345);
  const auto expect_refused = [](double quantile, const std::vector<u32>& table) {
    EXPECT_TRUE(std::isnan(quantile));
    EXPECT_TRUE(table.empty());
  };
  for (const double bad : {0.0, -1.0, kInf, kNotANumber}) {
    SCOPED_TRACE(bad);
    expect_refused(gamma_quantile(bad, tails), tabulate_gamma(bad));
    expect_refused(beta_quantile(bad, 1, tails), tabulate_beta(bad, 1));
    expect_refused(beta_quantile(1, bad, tails), tabulate_beta(1, bad));
    expect_refused(negative_binomial_quantile(bad, 0.5, tails), tabulate_negative_binomial(bad, 0.5));
    expect_refused(negative_binomial_quantile(1, bad, tails), tabulate_negative_binomial(1, bad));
    EXPECT_TRUE(std::isnan(log_beta(bad, 1)));
  }
  for (const double bad : {0.0, -1.0, kNotANumber}) {
    expect_refused(student_t_quantile(bad, tails), tabulate_student_t(bad));
    expect_refused(truncated_normal_from_mode(0, bad, tails), tabulate_truncated_normal(0, bad));
    EXPECT_TRUE(std::isnan(t_cdf(1, bad)));
  }
  for (const double bad : {-1.0, 2.5, 2 * kMaxTrials, kNotANumber}) {
    expect_refused(binomial_quantile(bad, 0.5, tails), tabulate_binomial(bad, 0.5));
    expect_refused(binomial_quantile(5, bad, tails), tabulate_binomial(5, bad));
    EXPECT_TRUE(std::isnan(t_inv(bad, 3)));
  }
}

// A drawn argument may be anything.
TEST(Quantiles, OfAnyLegalArgumentsAreNumbers) {
  const std::vector sizes = {5e-324, 1e-300, 1e-40, 1e-9, 0.3, 1 - 1e-16, 7.0, 1e9, 1e15, 1e40, 1e300};
  for (const u32 word : {0U, 1U << 20, test::kMiddleWord, 3U << 30, ~0U}) {
    const Tails tails = tails_of(word);
    for (const double a : sizes) {
      SCOPED_TRACE(testing::Message() << "word " << word << " and " << a);
      EXPECT_GE(gamma_quantile(a, tails), 0);
      EXPECT_FALSE(std::isnan(student_t_quantile(a, tails)));
      EXPECT_GE(truncated_normal_from_mode(a, kInf, tails), 0);
      for (const double b : sizes) {
        EXPECT_NEAR(beta_quantile(a, b, tails), 0.5, 0.5) << b;
        EXPECT_NEAR(t_cdf(-a, b), 0.25, 0.25) << b;
        EXPECT_FALSE(std::isnan(truncated_normal_from_mode(-a, b, tails))) << b;
        if (b > 1) continue;
        const double n = std::min(std::ceil(a), kMaxTrials);
        EXPECT_NEAR(binomial_quantile(n, b, tails), n / 2, n / 2) << b;
        EXPECT_GE(negative_binomial_quantile(a, b, tails), 0) << b;
      }
    }
  }
}

TEST(StudentT, FunctionsMatchBoostFarIntoTheTails) {
  for (const double freedom : {1.0, 2.5, 30.0, 1e3, 1e6}) {
    for (const double p : {1e-300, 1e-100, 1e-20, 1e-5, 0.025, 0.3, 0.499, 0.6, 0.999}) {
      const double x = t_inv(p, freedom);
      const auto truth = static_cast<double>(t_tail(freedom, x, false));
      EXPECT_NEAR(truth, p, 1e-11 * p) << freedom;
      EXPECT_NEAR(t_cdf(x, freedom), truth, 1e-12 * p) << freedom;
    }
  }
  EXPECT_NEAR(t_inv(0.975, kInf), 1.959963984540054, 1e-13);
  for (const auto& [x, p] : {std::pair{-kInf, 0.0}, {0.0, 0.5}, {kInf, 1.0}}) {
    EXPECT_EQ(t_inv(p, 3), x);
    EXPECT_EQ(t_cdf(x, 3), p);
  }
}

TEST(LogBeta, KeepsItsDigitsWhereLogGammasCancel) {
  const std::vector shapes = {1e-305, 1e-3, 0.5, 1.0, 2.0, 9.5, 12.0, 300.0};
  for (const double a : shapes) {
    for (const double b : shapes) {
      const auto truth = static_cast<double>(std::log(boost::math::beta(Long{a}, Long{b})));
      EXPECT_NEAR(log_beta(a, b), truth, 1e-14 * (1 + std::abs(truth))) << a << ", " << b;
    }
  }
  for (const double b : {1.0, 1e6, 1e15, 1e300}) {
    EXPECT_NEAR(log_beta(2, b), -std::log(b) - std::log1p(b), 1e-14 * std::log1p(b));
  }
  EXPECT_EQ(log_beta(1, 1), 0);
}

}  // namespace
}  // namespace mcpi
