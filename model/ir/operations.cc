#include "model/ir/operations.h"

#include <algorithm>
#include <boost/math/special_functions/erf.hpp>
#include <cmath>
#include <numbers>

#include "core/distributions.h"
#include "core/distributions/tabulate.h"
#include "model/ir/arithmetic.h"
#include "model/ir/row.h"
#include "model/ir/symbol.h"

namespace mcpi::model {
namespace table {
namespace {

using enum Op;
using namespace range_rule;
using std::numbers::inv_sqrtpi, std::numbers::log10e, std::numbers::log2e, std::numbers::sqrt2;

namespace policies = boost::math::policies;

// Gives NaN or infinity where Boost would throw.
using Quiet = policies::policy<policies::pole_error<policies::ignore_error>,
                               policies::domain_error<policies::ignore_error>,
                               policies::overflow_error<policies::ignore_error>>;

// std::lgamma writes a global.
double log_gamma(double x) {
  int sign = 0;
  return lgamma_r(x, &sign);
}

// Through erfc, which keeps the digits of a tiny p. Subtracting from 0 makes the median 0, and not -0.
double norminv(double p) { return 0 - sqrt2 * boost::math::erfc_inv(2 * p, Quiet()); }

template <class Number>
Number t_density(Number x, Number freedom) {
  const Number half = of(kMin, freedom, 1e30) / 2;
  const Number logarithm = -(half + 0.5) * of(kLog1p, x * x / (2 * half));
  const Number density = of(kExp, logarithm - of(kLbeta, 0.5, half));
  return density / of(kSqrt, 2 * half);
}

template <class Number>
Number sign_of(Number x) {
  return 1 - 2 * of(kLess, x, 0);
}

// The differences are of the smaller tail, which keeps its digits.
template <class Number>
Number t_cdf_by_freedom(Number x, Number freedom) {
  const Number sign = -sign_of(x);
  return sign * slope_by_differences([&](Number each) { return of(kTCdf, sign * x, each); }, freedom);
}

// The next derivative of lgamma. Only a report's bound needs it, and a few digits serve that.
template <class Number>
Number tetragamma(Number x) {
  constexpr double kStep = 0x1p-16;
  const Number step = kStep * of(kPow, of(kTrigamma, x), -0.5);
  const Number above = of(kTrigamma, x + step);
  const Number rise = above - of(kTrigamma, x - step);
  return rise / (2 * step);
}

double unless_nan(double a, double b, double answer) { return std::isunordered(a, b) ? kNan : answer; }

constexpr Price kSlowFunction = {.limit = 32, .cpu = 150, .gpu = 200};
constexpr Price kIncompleteBeta = {.limit = 64, .cpu = 2000, .gpu = 2000};  // Without a table.

// Formulas in the operands a, b and c. Slopes may use the value y too, and never square an operand that may
// be as small as a likelihood, near 1e-177.
#define MAYBE [[maybe_unused]] double
#define VALUE(formula) [](MAYBE a, MAYBE b, MAYBE c) -> double { return formula; }
#define SYMBOL [[maybe_unused]] const Symbol&
#define SLOPES(...)                                                        \
  {[](MAYBE a, MAYBE b, MAYBE c, MAYBE y) { return Slopes{__VA_ARGS__}; }, \
   [](SYMBOL a, SYMBOL b, SYMBOL y, Symbol* out) {                         \
     std::ranges::copy(std::array<Symbol, 3>{__VA_ARGS__}, out);           \
   }}
#define QUANTILE(formula) [](MAYBE a, MAYBE b, u32 word) -> double { return formula; }
#define TABLE(formula) [](MAYBE a, MAYBE b) { return formula; }

// In the order of Op.
// clang-format off
constexpr decltype(kOperations) kRows = {
    Row::structure(kLiteral, "literal", Form::kLiteral, 0).weighing(0).integral(),
    Row::structure(kValue, "value", Form::kValue, 0),
    Row::structure(kLoop, "loop", Form::kLoop, 2).integral(),
    Row::structure(kEnd, "end", Form::kEnd, 0).weighing(0),
    Row::structure(kLeave, "leave", Form::kLeave, 1),
    Row::structure(kLoad, "load", Form::kLoad, 1),
    Row::structure(kStore, "store", Form::kStore, 2).weighing(2),
    Row::structure(kIndex, "index", Form::kIndex, 1).integral().stepped().inlined("checked_index({a}, {n})"),
    Row::structure(kNext, "next", Form::kNext, 0).weighing(15),

    Row::draw(kDrawUniform, "draw_uniform", 0, "standard uniform", QUANTILE(standard_uniform<double>(word)),
              zero_to_one)
        .inlined("draw_uniform({word})"),
    Row::draw(kDrawComplement, "draw_complement", 0, "standard uniform",
              QUANTILE(uniform_complement<double>(word)), zero_to_one)
        .inlined("draw_uniform(~{word})"),
    Row::draw(kDrawNormal, "draw_normal", 0, "standard normal", QUANTILE(standard_normal<double>(word)),
              unbounded)
        .weighing(35).inlined("draw_normal({normal_table}, {word})"),
    Row::draw(kDrawExponential, "draw_exponential", 0, "standard exponential",
              QUANTILE(standard_exponential<double>(word)), not_negative)
        .weighing(35).inlined("draw_exponential({word})"),
    Row::draw(kDrawInteger, "draw_integer", 1, "above the lowest integer",
              QUANTILE(std::floor(a * standard_uniform<double>(word))), whole_up_to_a)
        .stepped().doubled().inlined("draw_integer({double_a}, {word})"),
    Row::draw(kDrawPoisson, "draw_poisson", 1, "Poisson", QUANTILE(poisson(a, word)), not_negative)
        .priced({.limit = 64, .cpu = 250, .gpu = 400}).spelled("poisson")
        .stepped().doubled().inlined("draw_poisson({a}, {word})"),
    Row::draw(kDrawFixedPoisson, "draw_fixed_poisson", 0, "Poisson", QUANTILE(poisson(a, word)), not_negative)
        .tabulated(TABLE(tabulate_poisson(a))).weighing(15).stepped().spelled("poisson"),
    Row::draw(kDrawGamma, "draw_gamma", 1, "standard gamma", QUANTILE(gamma_quantile(a, tails_of(word))),
              not_negative)
        .tabulated(TABLE(tabulate_gamma(a))).priced(kIncompleteBeta).spelled("gamma_dist")
        .inlined("draw_gamma({a}, 0, {word})"),
    Row::draw(kDrawBeta, "draw_beta", 2, "beta", QUANTILE(beta_quantile(a, b, tails_of(word))), zero_to_one)
        .tabulated(tabulate_beta).priced(kIncompleteBeta).spelled("beta_dist")
        .inlined("draw_beta({a}, {b}, {word})"),
    Row::draw(kDrawStudentT, "draw_student_t", 1, "Student's t",
              QUANTILE(student_t_quantile(a, tails_of(word))), unbounded)
        .tabulated(TABLE(tabulate_student_t(a))).priced(kIncompleteBeta).spelled("student_t")
        .inlined("draw_student_t({a}, 0, {word})"),
    Row::draw(kDrawTruncatedNormal, "draw_truncated_normal", 2, "deviations from the mode",
              QUANTILE(truncated_normal_from_mode(a, b, tails_of(word))), unbounded)
        .tabulated(tabulate_truncated_normal).priced({.limit = 64, .cpu = 1000, .gpu = 1000})
        .kinked().inlined("draw_truncated_normal({a}, {b}, {word})"),
    Row::draw(kDrawBinomial, "draw_binomial", 2, "binomial",
              QUANTILE(binomial_quantile(a, b, tails_of(word))), whole_up_to_a)
        .tabulated(tabulate_binomial).priced(kIncompleteBeta).spelled("binomial")
        .stepped().inlined("draw_binomial({a}, {b}, {word})"),
    Row::draw(kDrawNegativeBinomial, "draw_negative_binomial", 2, "negative binomial",
              QUANTILE(negative_binomial_quantile(a, b, tails_of(word))), not_negative)
        .tabulated(tabulate_negative_binomial).priced(kIncompleteBeta).spelled("negative_binomial")
        .stepped().inlined("draw_negative_binomial({a}, {b}, {word})"),

    Row::simple(kCopy, "copy", 1, VALUE(a), SLOPES(1), monotonic).weighing(1).integral().inlined("{a}"),
    Row::simple(kNegate, "negate", 1, VALUE(-a), SLOPES(-1), monotonic)
        .weighing(1).integral().inlined("-{a}"),
    Row::simple(kAdd, "add", 2, VALUE(a + b), SLOPES(1, 1), monotonic)
        .weighing(1).integral().spelled("+").inlined("{a} + {b}"),
    Row::simple(kSubtract, "subtract", 2, VALUE(a - b), SLOPES(1, -1), monotonic)
        .weighing(1).integral().spelled("-").inlined("{a} - {b}"),
    Row::simple(kMultiply, "multiply", 2, VALUE(a * b), SLOPES(b, a), product)
        .weighing(1).integral().spelled("*").inlined("{a} * {b}"),
    Row::simple(kDivide, "divide", 2, VALUE(a / b), SLOPES(1 / b, -y / b), quotient)
        .weighing(15).spelled("/").called("{a} / {b}"),
    Row::simple(kTimes, "times", 2, VALUE(a == 0 || b == 0 ? 0 : a * b), SLOPES(b, a), product)
        .inlined("{a} == 0 || {b} == 0 ? 0 : {a} * {b}"),
    Row::simple(kMin, "min", 2, VALUE(unless_nan(a, b, std::min(a, b))),
                SLOPES(of(kEqual, y, a), of(kNotEqual, y, a)), monotonic)
        .kinked().integral().inlined("{a} < {b} || {a} != {a} ? {a} : {b}"),
    Row::simple(kMax, "max", 2, VALUE(unless_nan(a, b, std::max(a, b))),
                SLOPES(of(kEqual, y, a), of(kNotEqual, y, a)), monotonic)
        .kinked().integral().inlined("{a} > {b} || {a} != {a} ? {a} : {b}"),
    Row::comparison(kLess, "less", VALUE(unless_nan(a, b, a < b)))
        .inlined("MCPI_UNLESS_NAN({type}, {a}, {b}, {a} < {b})"),
    Row::comparison(kLessEqual, "less_equal", VALUE(unless_nan(a, b, a <= b)))
        .inlined("MCPI_UNLESS_NAN({type}, {a}, {b}, {a} <= {b})"),
    Row::comparison(kEqual, "equal", VALUE(unless_nan(a, b, a == b)))
        .inlined("MCPI_UNLESS_NAN({type}, {a}, {b}, {a} == {b})"),
    Row::comparison(kNotEqual, "not_equal", VALUE(unless_nan(a, b, a != b)))
        .inlined("MCPI_UNLESS_NAN({type}, {a}, {b}, {a} != {b})"),
    Row::simple(kSelect, "select", 3, VALUE(unless_nan(a, a, a != 0 ? b : c)),
                SLOPES(0, of(kNotEqual, a, 0), of(kEqual, a, 0)), b_or_c)
        .shaped(Continuity::kChoice).inlined("MCPI_UNLESS_NAN({type}, {a}, {a}, {a} != 0 ? {b} : {c})"),
    Row::simple(kRequire, "require", 2, VALUE(b == 0 ? kNan : unless_nan(b, b, a)), SLOPES(1, 0), just_a)
        .inlined("MCPI_UNLESS_NAN({type}, {b}, {b}, {b} != 0 ? {a} : ({type})MCPI_NAN)"),

    Row::function(kPow, "pow", VALUE(std::pow(a, b)),
                  SLOPES(of(kTimes, b, of(kPow, a, b - 1)), of(kTimes, y, of(kLog, a))),
                  range_rule::power)
        .of_two().lowered_by_hand().weighing(200).exact(),
    Row::function(kAtan2, "atan2", VALUE(std::atan2(a, b)),
                  SLOPES(b / of(kHypot, a, b) / of(kHypot, a, b), -a / of(kHypot, a, b) / of(kHypot, a, b)),
                  unbounded)
        .of_two().shaped(Continuity::kCutInA).taking("y, x"),
    Row::function(kHypot, "hypot", VALUE(std::hypot(a, b)), SLOPES(a / y, b / y), by_size)
        .of_two().lowered_by_hand(),
    Row::function(kAbs, "fabs", VALUE(std::fabs(a)), SLOPES(sign_of(a)), by_size)
        .kinked().spelled("abs").weighing(1).integral().exact().inlined("fabs({a})"),
    Row::function(kFloor, "floor", VALUE(std::floor(a)), SLOPES(0), monotonic)
        .stepped().weighing(1).exact().inlined("floor({a})"),
    Row::function(kSqrt, "sqrt", VALUE(std::sqrt(a)), SLOPES(0.5 / y), monotonic).weighing(15).exact(),
    Row::function(kCbrt, "cbrt", VALUE(std::cbrt(a)), SLOPES(1 / (3 * y * y)), monotonic),
    Row::function(kExp, "exp", VALUE(std::exp(a)), SLOPES(y), monotonic).weighing(35),
    Row::function(kExpm1, "expm1", VALUE(std::expm1(a)), SLOPES(of(kExp, a)), monotonic),
    Row::function(kLog, "log", VALUE(std::log(a)), SLOPES(1 / a), monotonic),
    Row::function(kLog1p, "log1p", VALUE(std::log1p(a)), SLOPES(1 / (1 + a)), monotonic),
    Row::function(kLog2, "log2", VALUE(std::log2(a)), SLOPES(log2e / a), monotonic).exact(),
    Row::function(kLog10, "log10", VALUE(std::log10(a)), SLOPES(log10e / a), monotonic),
    Row::function(kSin, "sin", VALUE(std::sin(a)), SLOPES(of(kCos, a)), within_one),
    Row::function(kCos, "cos", VALUE(std::cos(a)), SLOPES(-of(kSin, a)), within_one),
    Row::function(kTan, "tan", VALUE(std::tan(a)), SLOPES(1 + y * y), unbounded),
    Row::function(kAsin, "asin", VALUE(std::asin(a)), SLOPES(1 / of(kSqrt, 1 - a * a)), monotonic),
    Row::function(kAcos, "acos", VALUE(std::acos(a)), SLOPES(-1 / of(kSqrt, 1 - a * a)), monotonic),
    Row::function(kAtan, "atan", VALUE(std::atan(a)), SLOPES(1 / (1 + a * a)), monotonic),
    Row::function(kSinh, "sinh", VALUE(std::sinh(a)), SLOPES(of(kCosh, a)), monotonic),
    Row::function(kCosh, "cosh", VALUE(std::cosh(a)), SLOPES(of(kSinh, a)), by_size),
    Row::function(kTanh, "tanh", VALUE(std::tanh(a)), SLOPES(1 / (of(kCosh, a) * of(kCosh, a))), monotonic),
    Row::function(kAsinh, "asinh", VALUE(std::asinh(a)), SLOPES(1 / of(kHypot, a, 1)), monotonic),
    Row::function(kAcosh, "acosh", VALUE(std::acosh(a)), SLOPES(1 / of(kSqrt, a * a - 1)), monotonic),
    Row::function(kAtanh, "atanh", VALUE(std::atanh(a)), SLOPES(1 / (1 - a * a)), monotonic),
    Row::function(kErf, "erf", VALUE(std::erf(a)), SLOPES(2 * inv_sqrtpi * of(kExp, -a * a)), monotonic),
    Row::function(kErfc, "erfc", VALUE(std::erfc(a)), SLOPES(-2 * inv_sqrtpi * of(kExp, -a * a)), monotonic),
    Row::function(kLgamma, "lgamma", VALUE(log_gamma(a)), SLOPES(of(kDigamma, a)), unbounded)
        .priced(kSlowFunction),
    Row::function(kTgamma, "tgamma", VALUE(std::tgamma(a)), SLOPES(y * of(kDigamma, a)), unbounded)
        .spelled("gamma").priced(kSlowFunction),
    Row::function(kDigamma, "digamma", VALUE(digamma(a)), SLOPES(of(kTrigamma, a)), unbounded)
        .priced(kSlowFunction).doubled(),
    Row::function(kTrigamma, "trigamma", VALUE(trigamma(a)), SLOPES(tetragamma(a)), unbounded)
        .priced(kSlowFunction).doubled(),
    Row::function(kNorminv, "norminv", VALUE(norminv(a)), SLOPES(sqrt2 / inv_sqrtpi * of(kExp, y * y / 2)),
                  monotonic)
        .taking("p").priced(kSlowFunction).doubled().called("normcdfinv({a})"),
    Row::function(kTCdf, "t_cdf", VALUE(t_cdf(a, b)), SLOPES(t_density(a, b), t_cdf_by_freedom(a, b)),
                  zero_to_one)
        .of_two().lowered_by_hand().priced(kIncompleteBeta).doubled().called("real_t_cdf({a}, {b})"),
    Row::function(kTInv, "t_inv", VALUE(t_inv(a, b)),
                  SLOPES(1 / t_density(y, b), -t_cdf_by_freedom(y, b) / t_density(y, b)), unbounded)
        .of_two().lowered_by_hand().priced(kIncompleteBeta).doubled().called("real_t_inv({a}, {b})"),
    Row::function(kLbeta, "lbeta", VALUE(log_beta(a, b)),
                  SLOPES(of(kDigamma, a) - of(kDigamma, a + b), of(kDigamma, b) - of(kDigamma, a + b)),
                  monotonic)
        .of_two().lowered_by_hand().priced(kSlowFunction).doubled().called("real_log_beta({a}, {b})"),
};
// clang-format on

#undef MAYBE
#undef SYMBOL
#undef VALUE
#undef SLOPES
#undef QUANTILE
#undef TABLE

constexpr bool is_in_place(const Operation& row) { return static_cast<int>(row.op) == &row - kRows.data(); }
static_assert(std::ranges::all_of(kRows, is_in_place), "each Op needs a row, in its place");

}  // namespace
}  // namespace table

constinit decltype(kOperations) kOperations = table::kRows;

}  // namespace mcpi::model
