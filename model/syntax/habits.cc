#include "model/syntax/habits.h"

#include <algorithm>
#include <array>
#include <cctype>

namespace mcpi::model {
namespace {

// clang-format off

// One comes before any other that it starts with.
constexpr auto kForeignSigns = std::to_array<Habit>({
    {"&&", "and"}, {"&", "and"}, {"||", "or"}, {"|", "or"}, {"!", "not"}, {"<>", "!="}, {"~=", "!="}, {"~", "not"},
    {"%*%", "@"}, {"%%", "mod(a, b)"}, {"%", "mod(a, b)"}, {"?", "if(c, a, b)"},
    {".*", "*"}, {"./", "/"}, {".^", "^"}, {".'", "transpose(m)"}, {"'", "transpose(m)"},
    {"−", "-"}, {"–", "-"}, {"×", "*"}, {"·", "*"}, {"÷", "/"}, {"≤", "<="}, {"≥", ">="}, {"≠", "!="},
    {"²", "^2"}, {"³", "^3"}, {"π", "pi"}, {"∞", "inf"}, {"√", "sqrt(x)"},
});

constexpr auto kForeignNames = std::to_array<Habit>({
    // Statements and values.
    {"elif", "else if"}, {"elseif", "else if"}, {"function", "def f(x) = ..."}, {"lambda", "def f(x) = ..."},
    {"true", "1"}, {"false", "0"}, {"ifelse", "if(c, a, b)"}, {"where", "if(c, a, b)"},
    {"maximum", "max(a, b)"}, {"minimum", "min(a, b)"}, {"pmax", "max(a, b)"}, {"pmin", "min(a, b)"},
    {"power", "x^y"}, {"clip", "min(max(x, low), high)"},
    // Tables.
    {"array", "[a, b, c]"}, {"end", "len(a)"}, {"ones", "zeros(n) + 1"}, {"length", "len(a)"},
    {"numel", "len(a)"},
    {"average", "sum(a) / len(a)"}, {"product", "prod(a)"}, {"dot", "a @ b"}, {"matmul", "a @ b"}, {"mmult", "a @ b"},
    {"sumproduct", "a @ b"}, {"chol", "cholesky(m)"}, {"sorted", "sort(a)"}, {"interp1", "interp(x, xs, ys)"},
    {"approx", "interp(x, xs, ys)"},
    // Draws.
    {"rand", "uniform(0, 1)"}, {"random", "uniform(0, 1)"}, {"runif", "uniform(a, b)"}, {"randn", "normal(0, 1)"},
    {"rnorm", "normal(mean, sd)"}, {"normrnd", "normal(mean, sd)"}, {"randint", "integer(low, high)"},
    {"randbetween", "integer(low, high)"}, {"rexp", "exponential(rate)"}, {"rpois", "poisson(mean)"},
    {"rbinom", "binomial(n, p)"}, {"rgamma", "gamma_dist(shape, scale)"}, {"rbeta", "beta_dist(a, b)"},
    {"rchisq", "chi_square(freedom)"}, {"chisquare", "chi_square(freedom)"}, {"standard_t", "student_t(freedom)"},
    // Statistics.
    {"std", "sd(y)"}, {"stdev", "sd(y)"}, {"stdev.s", "sd(y)"}, {"var", "variance(y)"}, {"cov", "covariance(x, y)"},
    {"cor", "correlation(x, y)"}, {"corr", "correlation(x, y)"}, {"correl", "correlation(x, y)"},
    {"corrcoef", "correlation(x, y)"}, {"percentile", "quantile(y, p)"}, {"prctile", "quantile(y, p)"},
    {"cvar", "shortfall(y, p)"}, {"hist", "histogram(y, bins)"},
    // Distribution functions.
    {"qnorm", "norminv(p)"}, {"pnorm", "normcdf(x)"}, {"dnorm", "normpdf(x)"}, {"norm.ppf", "norminv(p)"},
    {"norm.cdf", "normcdf(x)"}, {"norm.pdf", "normpdf(x)"}, {"norm.inv", "mean + sd * norminv(p)"},
    {"norm.s.inv", "norminv(p)"}, {"normsinv", "norminv(p)"}, {"norm.dist", "normcdf((x - mean) / sd)"},
    {"norm.s.dist", "normcdf(x)"}, {"normsdist", "normcdf(x)"}, {"t.inv", "t_inv(p, freedom)"},
    {"t.ppf", "t_inv(p, freedom)"}, {"t.dist", "t_cdf(x, freedom)"}, {"t.cdf", "t_cdf(x, freedom)"},
    {"gammaln", "lgamma(x)"},
});

// clang-format on

}  // namespace

std::optional<Habit> foreign_sign(std::string_view text) {
  const auto* found =
      std::ranges::find_if(kForeignSigns, [&](const Habit& habit) { return text.starts_with(habit.typed); });
  return found == kForeignSigns.end() ? std::nullopt : std::optional(*found);
}

std::optional<std::string_view> foreign_name(std::string_view name) {
  const auto lower = [](unsigned char c) { return std::tolower(c); };
  const auto* found = std::ranges::find_if(kForeignNames, [&](const Habit& habit) {
    return std::ranges::equal(habit.typed, name, {}, {}, lower);
  });
  return found == kForeignNames.end() ? std::nullopt : std::optional(found->meant);
}

}  // namespace mcpi::model
