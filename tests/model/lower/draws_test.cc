// The language's draws, with fixed arguments and with drawn ones. tests/core holds the quantiles to Boost.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <numbers>
#include <string>
#include <vector>

#include "core/distributions.h"
#include "tests/core/telling_words.h"
#include "tests/model/helpers.h"

namespace mcpi::model {
namespace {

// Arguments for which the quantile has a closed form.
struct KnownDraw {
  std::string call;  // In which `one` is 1.
  std::function<long double(long double u)> quantile;
};

std::vector<KnownDraw> known_draws() {
  using Long = long double;
  return {
      {"gamma_dist(one, 3 * one)", [](Long u) { return -3 * std::log1p(-u); }},
      {"chi_square(2 * one)", [](Long u) { return -2 * std::log1p(-u); }},
      {"beta_dist(one / 2, one)", [](Long u) { return u * u; }},
      {"student_t(one)", [](Long u) { return std::tan(std::numbers::pi_v<Long> * (u - 0.5)); }},
      {"triangular(20, 25 * one, 45)",
       [](Long u) { return u < 0.2L ? 20 + std::sqrt(125 * u) : 45 - std::sqrt(500 * (1 - u)); }},
      {"triangular(0, 0, 2 * one)", [](Long u) { return -2 * std::expm1(std::log1p(-u) / 2); }},
      {"triangular(-one, 0, 0)", [](Long u) { return std::expm1(std::log(u) / 2); }},
      {"pert(2, 5 * one, 5)", [](Long u) { return 2 + 3 * std::pow(u, 0.2L); }},
      {"pareto(1.5 * one, 2)", [](Long u) { return 2 * std::pow(1 - u, -1 / 1.5L); }},
      {"gumbel(10, 2 * one)", [](Long u) { return 10 - 2 * std::log(-std::log(u)); }},
      {"truncated_normal(20, 2 * one, -inf, inf)",
       [](Long u) { return 20 + 2 * standard_normal<double>(static_cast<u32>(u * 0x1p32)); }},
      // So far out, the tail is exponential.
      {"truncated_normal(-2^21 * one, 2, 0, inf)", [](Long u) { return -std::log1p(-u) * 0x1p-19; }},
      {"binomial(2 * one, 0.25)", [](Long u) { return (u > 0.5625) + (u > 0.9375); }},
      {"negative_binomial(one, 0.25)", [](Long u) { return std::floor(std::log1p(-u) / std::log(0.75L)); }},
  };
}

// The draw's coordinate is the second.
void expect_known_draw(const Model& model, const KnownDraw& draw, Precision precision) {
  std::vector<u32> words = test::telling_words(3);
  std::ranges::sort(words);
  double before = -numeric::infinity();
  for (const u32 word : words) {
    const double x = evaluate(model, std::vector{0U, word}, precision)[0];
    const auto truth = static_cast<double>(draw.quantile(standard_uniform<double>(word)));
    ASSERT_NEAR(x, truth, (precision == Precision::kSingle ? 1e-5 : 1e-9) * std::abs(truth)) << word;
    ASSERT_GE(x, before) << word;
    before = x;
  }
}

TEST(Draws, AreTheQuantilesOfOneCoordinate) {
  for (const KnownDraw& draw : known_draws()) {
    for (const char* one : {"unused = uniform(0, 1); one = 1", "one = 1 + floor(uniform(0, 1))"}) {
      SCOPED_TRACE(draw.call + " after " + one);
      const Model model = checked({fmt::format("{}\n{}", one, draw.call)});
      ASSERT_EQ(model.program.dimension, 2);
      expect_known_draw(model, draw, Precision::kDouble);
      expect_known_draw(model, draw, Precision::kSingle);
    }
  }
}

TEST(Draws, HaveTheMomentsThatOtherLibrariesHaveMissed) {
  const auto mean_of = [](const std::string& text) {
    constexpr u32 kCells = 1 << 15;
    const Model model = checked({text});
    double sum = 0;
    for (u32 i = 0; i < kCells; ++i) sum += evaluate(model, std::vector{word_at((i + 0.5) / kCells)})[0];
    return sum / kCells;
  };
  EXPECT_NEAR(mean_of("truncated_normal(0, 1, 38, inf)"), 38.02627947, 1e-6);
  EXPECT_NEAR(std::sqrt(mean_of("(pert(7.8, 7.9, 8) - 7.9)^2")), 0.0377964473, 1e-6);
}

TEST(Functions, OfTheTAndBetaDistributionsHaveTheirValues) {
  EXPECT_NEAR(value_of("t_cdf(1, 1)"), 0.75, 1e-14);
  EXPECT_NEAR(value_of("t_inv(0.975, 10)"), 2.228138851986274, 1e-12);
  EXPECT_NEAR(value_of("t_cdf(t_inv(uniform(0, 1), 4), 4)", 0.25), 0.25, 1e-9);
  EXPECT_NEAR(value_of("digamma(1)"), -std::numbers::egamma, 1e-15);
  EXPECT_NEAR(value_of("digamma(-0.25) - digamma(0.75)"), 4, 1e-14);
  EXPECT_NEAR(value_of("trigamma(-0.5)"), std::numbers::pi * std::numbers::pi / 2 + 4, 1e-14);
  EXPECT_NEAR(value_of("lbeta(2, 3)"), -std::log(12), 1e-14);
}

TEST(Draws, NameABadArgumentAtOnceOrInItsSample) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"gamma_dist(-one, 1)", "the shape must be above 0 and finite, not -1"},
      {"gamma_dist(1, one - 1)", "the scale must be above 0 and finite, not 0"},
      {"beta_dist(-one, 1)", "the first shape, a, must be above 0"},
      {"beta_dist(1, one * inf)", "the second shape, b, must be above 0 and finite, not inf"},
      {"chi_square(-one)", "the degrees of freedom must be above 0"},
      {"student_t(-one)", "the degrees of freedom must be above 0, not -1"},
      {"triangular(0, 3 * one, 2)", "the mode must be from the low end to the high end, not 3"},
      {"triangular(-inf * one, 0, 2)", "the low end must be finite"},
      {"pert(3, 2, one)", "the high end must be above the low end, not 1"},
      {"pareto(-one, 1)", "the shape must be above 0"},
      {"pareto(1, -one)", "the least value must be above 0"},
      {"gumbel(0, -one)", "the scale must be above 0"},
      {"truncated_normal(0, -one, 0, 1)", "the standard deviation must be above 0"},
      {"truncated_normal(0, 1, 2, one)", "the high end must be above the low end, not 1"},
      {"binomial(2.5 * one, 0.5)", "the number of trials must be a whole number from 0 to 1e+15, not 2.5"},
      {"binomial(-one, 0.5)", "the number of trials must be a whole number"},
      {"binomial(3, 2 * one)", "the probability must be from 0 to 1, not 2"},
      {"negative_binomial(-one, 0.5)", "the number of successes must be above 0"},
      {"negative_binomial(3, one - 1)", "the probability must be above 0 and at most 1, not 0"},
      {"t_cdf(1, -one)", "the degrees of freedom must be above 0"},
      {"t_inv(2 * one, 3)", "the probability must be from 0 to 1, not 2"},
      {"lbeta(1, -one)", "the second argument, b, must be above 0"},
  };
  const std::vector<u32> words = {0, 0};
  for (const auto& [call, message] : cases) {
    SCOPED_TRACE(call);
    EXPECT_THAT(refusal_of({"param one = 1\n" + call}), testing::HasSubstr(message));
    const Model drawn = checked({"one = 1 + floor(uniform(0, 1))\n" + call});
    ASSERT_TRUE(std::isnan(evaluate(drawn, words)[0]));
    EXPECT_THAT(describe_fault(drawn, words, 0), testing::HasSubstr(message));
    EXPECT_EQ(value_of("param one = 1\nif(one > 1, " + call + ", 7)"), 7);
  }
}

}  // namespace
}  // namespace mcpi::model
