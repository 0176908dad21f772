// Derivatives, one sample at a time, against differences between models that are compiled apart.
#include <gmock/gmock.h>

#include <cmath>
#include <random>

#include "model/derive/chain_rule.h"
#include "model/differentiator.h"
#include "model/eval/report.h"
#include "tests/model/helpers.h"
#include "tests/model/random_model.h"

namespace mcpi::model {
namespace {

using testing::HasSubstr;
using Way = Derivative::Method;

Model with_derivatives(const Source& source, learn::Step step = {1e-6, 1e-3}) {
  const Differentiator differentiator(source, Aim::kEstimates, {}, Precision::kDouble, std::vector(64, 0.0));
  return differentiator.model(std::vector(differentiator.params().size(), step));
}

// Each derivative's report, as if this were the only sample.
std::vector<double> derivatives_at(const Model& model, std::span<const u32> words) {
  const std::vector<double> columns = evaluate(model, words);
  std::vector<double> found;
  for (const Report& report : model.program.reports) {
    std::vector<double> means;
    means.reserve(report.statistics.size());
    for (const Statistic& statistic : report.statistics) means.push_back(columns[statistic.x]);
    if (report.derivative) found.push_back(linearize(report, model.values, means).value);
  }
  return found;
}

Source set(Source source, const std::string& name, double value) {
  std::erase_if(source.settings, [&](const Setting& setting) { return setting.name == name; });
  source.settings.push_back({name, value});
  return source;
}

// The points keep away from multiples of a quarter, where the steps and all poles but tan's lie.
TEST(Tangents, OfEveryOperationMatchDifferencesToTheSecondOrder) {
  constexpr double kStep = 1e-6;
  std::mt19937 random(2);
  const auto point = [&] {
    return (static_cast<double>(random() % 24) - 11.6 + 0x1p-32 * 0.2 * static_cast<double>(random())) / 4;
  };
  for (const Operation& operation : kOperations) {
    if (operation.form != Form::kArithmetic) continue;
    // The value, then its derivative in one operand, and that one's in another.
    const auto orders = [&](std::array<double, 3> at, int first, int second) {
      Workspace workspace;
      Builder builder(workspace);
      Operands operands;
      for (int i = 0; i < operation.operands; ++i) operands.at(i) = workspace.add_leaf(at.at(i), bit_of(i));
      TracedTangents tangents(builder, [](int /*node*/, int /*input*/) { return constant(1); });
      const Value y = workspace.fold(operation.op, operands);
      const Value slope = tangents.of(y, first);
      return std::array{y.number, slope.number, tangents.of(slope, second).number};
    };
    int finite = 0;
    for (int trial = 0; trial < 900; ++trial) {
      const std::array at = {point(), point(), point()};
      const int first = trial % operation.operands;
      const int second = trial / 3 % operation.operands;
      const auto difference = [&](int operand, int order) {
        auto above = at;
        auto below = at;
        above.at(operand) += kStep;
        below.at(operand) -= kStep;
        return (orders(above, first, second).at(order) - orders(below, first, second).at(order)) /
               (2 * kStep);
      };
      const auto [value, slope, bend] = orders(at, first, second);
      if (!std::isfinite(value) || !std::isfinite(difference(first, 0) + difference(second, 0))) continue;
      ++finite;
      ASSERT_NEAR(slope, difference(first, 0), 1e-7 * (1 + std::abs(slope)))
          << operation.name << " by " << first;
      ASSERT_NEAR(bend, difference(second, 1), 1e-5 * (1 + std::abs(bend)))
          << operation.name << " by " << first << second;
    }
    EXPECT_GT(finite, 20) << operation.name;
  }
}

TEST(Tangents, GoThroughEachPartOfTheLanguage) {
  constexpr double kAt = 0.7;
  constexpr double kStep = 1e-4;
  for (const std::string text : {
           "s = 1; for i in 1:5 { s = s * cos(a * normal(0, 1)) + a }; s",
           "x = a; y = 1; for i in 1:4 { t = x; x = y * a + uniform(0, 1); y = t }; x * y",
           "def f(x) = exp(a * x); f(uniform(0, a)) + f(a)",
           "t = zeros(20); for i in 2:20 { t[i] = t[i - 1] * a + normal(a, 1) }; t[integer(2, 20)]^2",
           "k = 0; s = 0; n = poisson(3); while k < n limit 30 { k += 1; s += sin(a * k) }; s",
           "interp(3 * a * uniform(0, 1), [0, a, 2, 4], [a^2, 1, 3 * a, 0])",
           "x = cumsum(zeros(9) + a); interp(uniform(0, 7), x, sin(x)) + interp(4.4 * a^2, x, x^2)",
           "interp2(uniform(0, 1), a, [0, 1], [0, 2 * a + 1], [[1, a], [a^2, 5]])",
           "r = a - 0.7; sum((cholesky([[1, r, 0.2], [r, 2, a], [0.2, a, 3]]) @ normal(zeros(3), 1))^2)",
           "m = [[a, 1], [2, a^2]] @ [[1, a], [a, 3]]; m[integer(1, 2), 2] * sort([1, a, a^3])[2]",
           "sort([a, normal(0, a), uniform(0, 2)])[2]^2",
           "over x = a:a^2 + 1; over y = 0:a * x; x * y",
           "over x = a:inf; over y = -inf:inf; exp(-x - a * y^2)",
           "over x[400] = 0:0.1 + a / 1000; 1e300 * sum(x)",
           "over x = a:0.7; x",
           "exponential(a) + weibull(a, a) + lognormal(a, a) + pareto(4 * a, a) + gumbel(a, a)",
           "gamma_dist(a, a) + chi_square(a) + beta_dist(a, 2 * a) + student_t(7 * a)",
           "gamma_dist(a + uniform(0, 1), 1)",
           "triangular(0, a, 3 * a + 1) + pert(-a, a, 2)",
           "truncated_normal(a, a, 0, 2) + truncated_normal(0, 1, a, inf) + truncated_normal(0, a, -inf, -a)",
           "truncated_normal(a, 1, 0.7, inf) + truncated_normal(0, 1, -1, a - 0.7)",
           "n = integer(0, 1) * 0.7; max(a, n) + min(a, n) + max(0.7, a) - abs(a - 0.7) / 2",
           "param b = 2 * a; b^2 * normal(0, 1)",
           "sqrt(max(a * normal(0, 1), 0)) + exp(-a / max(normal(0, 1), 0))",
           "sqrt(1 + (a - 0.7)^2 * uniform(0, 1))",
       }) {
    const Source source{"param a = 0.7\n" + text};
    Source asking = source;
    asking.second_derivatives = {"a"};
    const Model derived = with_derivatives(asking, {kStep, kStep});
    EXPECT_EQ(derived.program.reports.at(0).derivative.value_or(Derivative()).method, Way::kPathwise) << text;
    const std::array models = {checked(set(source, "a", kAt - kStep)), checked(source),
                               checked(set(source, "a", kAt + kStep))};
    for (u64 seed = 1; seed <= 8; ++seed) {
      const std::vector<u32> words = random_words(seed, derived.program.dimension);
      const auto at = [&](int i) { return evaluate(models.at(i), words)[0]; };
      const std::vector<double> found = derivatives_at(derived, words);
      const double size = std::abs(at(1)) + std::abs(found.at(0)) + std::abs(found.at(1));
      EXPECT_NEAR(found[0], (at(2) - at(0)) / (2 * kStep), 1e-4 * size) << text;
      EXPECT_NEAR(found[1], (at(2) - 2 * at(1) + at(0)) / kStep / kStep, 1e-3 * size + 1e-6) << text;
    }
  }
}

// A step that is wide enough to cross jumps tells whether each twin goes its own way. One that is tiny tells
// whether a slope is right.
TEST(Derivatives, OfRandomModelsMatchDifferences) {
  std::map<Way, int> counts;
  for (u64 seed = 1; seed <= 60; ++seed) {
    Source source = set(random_model(seed).source, "p", 0.74);  // Its own 0.75 may sit on a kink.
    SCOPED_TRACE(source.text);
    const Source plain = source;
    source.derivatives = {"p"};
    const Model derived = with_derivatives(source, {0.05, 0.05});
    const std::vector<u32> words = random_words(seed, derived.program.dimension);
    const auto at = [&](double p) { return evaluate(checked(set(plain, "p", p)), words); };
    const std::vector<double> found = derivatives_at(derived, words);
    const std::array ends = {at(0.69), at(0.79), at(0.74 - 1e-7), at(0.74 + 1e-7)};
    for (std::size_t i = 0; i < found.size(); ++i) {
      const Way way = derived.program.reports[i].derivative.value_or(Derivative()).method;
      const double truth =
          way == Way::kDifferences ? (ends[1][i] - ends[0][i]) / 0.1 : (ends[3][i] - ends[2][i]) / 2e-7;
      EXPECT_NEAR(found[i], truth, 1e-6 * (1 + std::abs(truth) + std::abs(ends[0][i]))) << i;
      counts[way] += truth != 0 ? 1 : 0;
    }
  }
  EXPECT_GT(counts[Way::kPathwise], 10);
  EXPECT_GT(counts[Way::kDifferences], 10);
}

// Of the first derivative and the second, by their initials.
std::string methods_of(const std::string& text) {
  const Model model =
      with_derivatives({.text = "param a = 0.5; z = normal(0, 1)\n" + text, .second_derivatives = {"a"}});
  std::string initials;
  for (const Report& report : model.program.reports) {
    if (report.derivative)
      initials += std::string_view("psd").at(static_cast<std::size_t>(report.derivative->method));
  }
  return initials;
}

TEST(Derivatives, TakeDifferencesWhereverAParamReachesAJump) {
  for (const char* text :
       {"z > a", "if(z > a, z, 0)", "y = 0; if z < a { y = 1 }; y", "floor(a * z)", "mod(z, a)",
        "sign(z - a)", "poisson(a)", "poisson(a * z^2)", "bernoulli(a)", "binomial(5, a)",
        "negative_binomial(2, a)", "choice([a, 1])", "atan2(z + a, -1)", "if(max(z - a, 0), 1, 2)",
        "floor(a) + z", "k = 0; while k < a * z limit 9 { k += 1 }; k",
        "t = zeros(11); t[1 + (z > a)] = 1; t[1]", "x = 0; y = 0; for i in 1:3 { x = y; y = z > a }; x",
        "t = [1, 2]; t[1 + (a > 1)] * z"})
    EXPECT_EQ(methods_of(text), "dd") << text;
  EXPECT_EQ(methods_of("log_weight(log(z > a)); out y = z"), "dddd");
}

TEST(Derivatives, TakeThemAtAKinkOnlyForTheSecond) {
  for (const char* text : {"max(z - a, 0)", "abs(z - a)", "if(z > a, z - a, 0)", "if(z > a, a, z)",
                           "y = z - a; if y < 0 { y = -y }; y", "interp(z * a, [0, 1, 2], [0, 1, 0])"})
    EXPECT_EQ(methods_of(text), "pd") << text;
}

TEST(Derivatives, StayPathwiseBesideJumpsThatNoParamReaches) {
  for (const char* text : {"a * (z > 1)", "exp(a * floor(z)) * max(z, 0)", "assert(a * z < 99); a * z",
                           "exponential(a)", "over x = 0:a; x"})
    EXPECT_EQ(methods_of(text), "pp") << text;
  EXPECT_EQ(methods_of("out x = a * z; out y = z > a"), "ppdd");
  EXPECT_EQ(methods_of("log_weight(-a * z^2); out y = z"), "pppp");
  EXPECT_EQ(methods_of("report q = quantile(a * z, 0.9)"), "ss");
  EXPECT_EQ(methods_of("report q = quantile(z, a)"), "ss");
}

TEST(Derivatives, AreNamedInTheOrderAsked) {
  const Model model = with_derivatives(
      {.text = "param a = 1; param w = [1, 2]; param b = 2; out y = a * w[2] * b; report h = histogram(y, 1)",
       .derivatives = {"b", "w", "b"},
       .second_derivatives = {"w[2]", "a"}});
  std::vector<std::string> names;
  for (const Report& report : std::span(model.program.reports).subspan(1)) names.push_back(report.name);
  EXPECT_THAT(names, testing::ElementsAre("d(y)/d(b)", "d(y)/d(w[1])", "d(y)/d(w[2])", "d(y)/d(a)",
                                          "d2(y)/d(w[2])2", "d2(y)/d(w[2])d(a)", "d2(y)/d(a)2"));
}

TEST(Derivatives, NewParamsNeedNoNewKernel) {
  const Source source{.text = "param a = 1; param b = 2; x = normal(a, b); out y = x^2; out z = x > b",
                      .second_derivatives = {"all"}};
  EXPECT_EQ(listing(with_derivatives(source).program),
            listing(with_derivatives(set(source, "a", 0), {0.1, 0.2}).program));
}

TEST(Derivatives, AreRefusedWithTheCause) {
  const auto refusal = [](const std::string& text, const std::string& name,
                          bool is_second = false) -> std::string {
    Source source{text};
    (is_second ? source.second_derivatives : source.derivatives) = {name};
    try {
      with_derivatives(source);
    } catch (const Error& error) {
      return error.what();
    }
    return "accepted";
  };
  const std::string model = "const c = 1; param a = 1; param w = [1, 2]; a * c * w[1]";
  EXPECT_THAT(refusal(model, "c"), HasSubstr("'c' is a const; the model's are a, w"));
  EXPECT_THAT(refusal(model, "x"), HasSubstr("'x' is not one; the model's are a, w"));
  EXPECT_THAT(refusal(model, "w[3]"), HasSubstr("no cell"));
  EXPECT_THAT(refusal("normal(0, 1)", "all"), HasSubstr("the model has none"));
  EXPECT_THAT(refusal("param w = zeros(65); sum(w)", "all"), HasSubstr("limit of 64"));
  EXPECT_THAT(refusal("param w = zeros(17); sum(w)", "all", true), HasSubstr("the limit is 16"));
  EXPECT_THAT(refusal("param w = zeros(12); normal(sum(w), 1) > 0", "all", true),
              HasSubstr("the limit for this model is 256"));
  EXPECT_THAT(refusal("param r = 1; cholesky([[1, r], [r, 1]])[2, 2]", "r"), HasSubstr("singular"));
  EXPECT_THAT(refusal("param a = 1; report h = histogram(normal(a, 1), 4)", "a"),
              HasSubstr("bins have no derivatives"));
  EXPECT_THAT(
      refusal("param w = zeros(64); x = normal(sum(exp(w)), 1)\n" + repeated("x = sin(x)\n", 200) + "x", "w"),
      HasSubstr("with its derivatives, the model has more than the limit"));
}

}  // namespace
}  // namespace mcpi::model
