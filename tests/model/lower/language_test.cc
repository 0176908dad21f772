// What models mean.
#include <gmock/gmock.h>

#include <cmath>
#include <numbers>

#include "tests/model/helpers.h"
#include "tests/model/random_model.h"

namespace mcpi::model {
namespace {

using ::testing::DoubleNear;
using ::testing::ElementsAre;
using ::testing::Field;

struct Meaning {
  std::string text;
  double value;
};

void expect_meanings(const std::vector<Meaning>& cases, double u = 0.5, double tolerance = 1e-14) {
  for (const auto& [text, value] : cases) {
    EXPECT_NEAR(value_of(text, u), value, tolerance * (1 + std::abs(value))) << text;
  }
}

// By the midpoint rule over the one coordinate.
double integral_of(const Source& source) {
  constexpr int kPoints = 4096;
  const Model model = checked(source);
  double total = 0;
  for (int i = 0; i < kPoints; ++i) total += evaluate(model, {{word_at((i + 0.5) / kPoints)}})[0];
  return total / kPoints;
}

TEST(Language, OperatorsReadAsInMathematics) {
  expect_meanings({{"-3^2", -9},
                   {"2^3^2", 512},
                   {"2**-1", 0.5},
                   {"1/2", 0.5},
                   {"8/4/2", 1},
                   {"7-2-1", 4},
                   {"1+2*3", 7},
                   {"2*-3", -6},
                   {"+2--2", 4},
                   {"1+1 == 2", 1},
                   {"2 > 3", 0},
                   {"3 >= 3", 1},
                   {"not 1 < 2", 0},
                   {"1 or 1 and 0", 1},
                   {"2 and 3", 1},
                   {"0 or 5", 1},
                   {"if(0, 1, 2)", 2}});
}

TEST(Language, TakesTextAsPeopleTypeAndSaveIt) {
  expect_meanings({{".5 + 5. + 1E-3 + 1_000", 1005.501},
                   {"ln(e)", 1},
                   {"\xef\xbb\xbf# caf\xc3\xa9 caf\xe9\r\na = 2\r\n\r\na * 2\r\n", 4},
                   {"a = 1\ra + 1", 2},
                   {"a = (1 +  # more\n 2); a;", 3},
                   {"a = [1,\n 2,\n]\n\ta[2]\u00a0+ 1", 3},
                   {"s = 0\nfor i in 1:3\n{\n s += i\n}\ns", 6},
                   {"int = 1; float = 2; lambda = 3; int + float + lambda", 6}});
}

TEST(Language, NamesMayShadowBuiltIns) {
  expect_meanings({{"pi = 3; pi", 3},
                   {"gamma = 4; gamma(gamma)", 6},
                   {"sum = 2; sum(i in 1:3, sum)", 6},
                   {"i = 7; sum(i in 1:2, i) + i", 10},
                   {"if = 1; mean = 2; if + mean", 3}});
}

TEST(Language, FunctionsAgreeWhetherFoldedOrRun) {
  const std::vector<Meaning> cases = {{"ceil(x)", -2},
                                      {"round(x)", -3},
                                      {"trunc(x)", -2},
                                      {"sign(x)", -1},
                                      {"mod(x, 2)", 1.5},
                                      {"x^3", -15.625},
                                      {"x^-2", 0.16},
                                      {"x^0", 1},
                                      {"(x*x)^-0.5", 0.4},
                                      {"x^33", std::pow(-2.5, 33)},
                                      {"e^x", std::exp(-2.5)},
                                      {"exp2(2*x)", 1.0 / 32},
                                      {"max(x, -7, -2)", -2},
                                      {"hypot(x, 6)", 6.5},
                                      {"atan2(x, x)", -0.75 * std::numbers::pi},
                                      {"normcdf(x)", 0.006209665325776135},
                                      {"normpdf(x)", 0.01752830049356854},
                                      {"gamma(-x)", 0.75 * std::sqrt(std::numbers::pi)},
                                      {"round(0.49999999999999994 + 0*x)", 0}};
  for (const auto& [text, value] : cases) {
    expect_meanings({{"x = -2.5; " + text, value}, {"x = integer(0, 0) - 2.5; " + text, value}});
  }
}

TEST(Language, ANanNeverPassesForANumber) {
  for (const char* text : {"max(n, 0)", "min(0, n)", "n > 0", "n != n", "not n", "if(n, 1, 1)", "0 * n",
                           "1 and n", "sign(n)", "exponential(-uniform(0, 1))", "bernoulli(uniform(1, 2))",
                           "poisson(n)", "integer(1, uniform(2.1, 2.9))"}) {
    EXPECT_TRUE(std::isnan(value_of(std::string("n = log(uniform(-2, -1)); ") + text))) << text;
  }
}

TEST(Language, ANanOnTheSideNotTakenDoesNoHarm) {
  expect_meanings({{"x = uniform(-2, -1); if(x > 0, log(x), 3)", 3},
                   {"x = uniform(-2, -1); x > 0 and log(x) < 1", 0},
                   {"param rate = 0; if(rate > 0, exponential(rate), 3)", 3}});
}

TEST(Language, DrawsAreQuantiles) {
  constexpr double kZ = 0.6744897501960817;
  expect_meanings({{"normal(1, 2)", 1 + 2 * kZ},
                   {"lognormal(1, 2)", std::exp(1 + 2 * kZ)},
                   {"uniform(2, 6)", 5},
                   {"uniform(-6, -2)", -3},
                   {"param a = 2; uniform(a, 6)", 5},
                   {"exponential(2)", std::log(4) / 2},
                   {"weibull(2, 3)", 3 * std::sqrt(std::log(4))},
                   {"poisson(50)", 55},
                   {"poisson(integer(50, 50))", 55},
                   {"bernoulli(0.3)", 1},
                   {"bernoulli(0.2)", 0},
                   {"integer(1, 6)", 5},
                   {"integer(-3, -1)", -1}},
                  0.75, 1e-8);
}

TEST(Language, EachDrawTakesTheNextCoordinateUsedOrNot) {
  const Model model =
      checked({"unused = sum(i in 1:2, normal(0, 1))\nout a = if(0, uniform(0, 1), uniform(0, 1))\n"
               "out b = uniform(0, 1) - 2 * uniform(0, 1)",
               {"x=0:1"}});
  EXPECT_EQ(model.program.dimension, 7);
  EXPECT_EQ(count_of(model, Op::kDrawNormal), 0);
  EXPECT_THAT(evaluate(model, {{0, 0, 0, 0, word_at(0.25), word_at(0.5), word_at(0.125)}}),
              ElementsAre(DoubleNear(0.25, 1e-9), DoubleNear(0.25, 1e-9)));
}

TEST(Language, IntegratesOverEveryKindOfRange) {
  const double root_pi = std::sqrt(std::numbers::pi);
  for (const auto& [range, value] : std::vector<Meaning>{{"0:1", root_pi / 2 * std::erf(1)},
                                                         {"1:0", -root_pi / 2 * std::erf(1)},
                                                         {"-1:0", root_pi / 2 * std::erf(1)},
                                                         {"2:2", 0},
                                                         {"inf:inf", 0},
                                                         {"0:2*pi", root_pi / 2},
                                                         {"-inf:inf", root_pi},
                                                         {"inf:-inf", -root_pi},
                                                         {"1:inf", root_pi / 2 * std::erfc(1)},
                                                         {"inf:1", -root_pi / 2 * std::erfc(1)},
                                                         {"-inf:-1", root_pi / 2 * std::erfc(1)},
                                                         {"-1:-inf", -root_pi / 2 * std::erfc(1)}}) {
    EXPECT_NEAR(integral_of({"exp(-x^2)", {"x=" + range}}), value, 1e-6) << range;
  }
  EXPECT_NEAR(integral_of({"x * exp(-(x - 1)^2)", {"x=-inf:inf"}}), root_pi, 1e-6);
  EXPECT_NEAR(integral_of({"normpdf(x)", {"x=-inf:-1.54835"}}), 0.0607690262, 1e-7);
}

TEST(Language, BoundsMayUseEarlierVariables) {
  expect_meanings({{"over x = 0:2; over y = 0:x; y", 1}, {"over x = 0:2; over v[3] = 0:3*x; v[2]", 81}}, 0.5,
                  1e-8);
}

TEST(Language, AZeroFactorWinsOverAnInfiniteOne) {
  EXPECT_EQ(value_of("over v[40] = -inf:inf; exp(-sum(i in 1:40, v[i]^2))", 0), 0);
  EXPECT_EQ(value_of("over x = 2:2; 1 / (x - 2)"), 0);
  EXPECT_EQ(value_of("param b = 2; over x = 2:b; 1 / (x - 2)"), 0);
}

TEST(Language, LoopsCarryTheirVariables) {
  expect_meanings({{"a = integer(0, 0); b = 1; for i in 1:10 { t = a + b; a = b; b = t }; a", 55},
                   {"a = integer(1, 1); b = 2; for i in 1:3 { t = a; a = b; b = t }; 10 * a + b", 21},
                   {"prod(i in 1:5, i * integer(1, 1))", 120},
                   {"sum(i in 3:2, normal(0, 1)) + prod(i in 1:0, 7)", 1},
                   {"sum(i in 1:4, sum(j in i+1:4, integer(1, 1)))", 6}});
}

TEST(Language, TablesAreValues) {
  expect_meanings(
      {{"a = [1, 2]; b = a; b[1] = 5; a[1] + b[1]", 6},
       {"a = zeros(2); a[integer(1, 1)] = 1; b = a; b[1] += 4; a[1] + b[1]", 6},
       {"m = [[1, 2, 3], [4, 5, 6]]; m[2, 1] + m[integer(1, 1), 3] + len(m)", 9},
       {"z = [1, 0]; for i in 1:3 { z = [z[2], z[1] * integer(2, 2)] }; z[2]", 4},
       {"a = [1, 2, 3]; k = 0; s = 0; for i in 1:3 { k += 1; s += a[k] * integer(1, 1) }; s", 6}});
}

TEST(Language, CholeskyFactorsAMatrix) {
  const std::string factor = "l = cholesky([[4, 12, -16], [12, 37, -43], [-16, -43, 98]]); ";
  expect_meanings({{factor + "l[3, 1]", -8},
                   {factor + "l[3, 2]", 5},
                   {factor + "l[3, 3]", 3},
                   {factor + "l[1, 2]", 0},
                   {"param r = 1; l = cholesky([[1, r], [r, 1]]); l[2, 1] + l[2, 2]", 1}});
}

TEST(Language, ResultsAreNamedInOrder) {
  const Model model =
      checked({"s = 0; for k in 0:1 { s += integer(1, 1); out p[k] = s }; out m[1, 2] = 5; out s = s"});
  const auto named = [](const char* name) { return Field(&Result::name, name); };
  EXPECT_THAT(model.program.results, ElementsAre(named("p[0]"), named("p[1]"), named("m[1, 2]"), named("s")));
  EXPECT_THAT(evaluate(model, {{0, 0}}), ElementsAre(1, 2, 5, 2));
}

TEST(Language, NorminvKeepsItsDigitsInFarTails) {
  for (const double z : {-37.0, -20.0, -8.0, -1.0, 0.0, 2.0}) {
    EXPECT_NEAR(value_of(fmt::format("norminv(normcdf({}))", z)), z, 1e-14 * std::abs(z));
  }
  EXPECT_EQ(value_of("norminv(1 - 2^-50)"), -value_of("norminv(2^-50)"));
  expect_meanings({{"norminv(0.975)", 1.959963984540054}, {"norminv(0) == -inf and norminv(1) == inf", 1}});
  for (const char* outside : {"-x", "1 + x", "x * inf", "log(-x)"}) {
    EXPECT_TRUE(std::isnan(value_of(fmt::format("over x = 0:1; norminv({})", outside)))) << outside;
  }
}

TEST(Language, RandomModelsMeanWhatTheySay) {
  for (u64 seed = 1; seed <= 1000; ++seed) {
    const RandomModel random = random_model(seed);
    const Model model = checked(random.source);
    const std::vector<u32> words = random_words(seed, model.program.dimension);
    const std::vector<double> found = evaluate(model, words);
    const std::vector<double> expected = random.meaning(words);
    ASSERT_EQ(found.size(), expected.size());
    for (std::size_t i = 0; i < found.size(); ++i) {
      ASSERT_NEAR(found[i], expected[i], 1e-9 * (1 + std::abs(expected[i]))) << random.source.text;
    }
  }
}

}  // namespace
}  // namespace mcpi::model
