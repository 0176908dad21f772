// Each distribution takes one coordinate, and rises with it.
#include <array>
#include <cmath>

#include "core/distributions/binomial.h"
#include "core/distributions/poisson.h"
#include "model/ir/arithmetic.h"
#include "model/lower/arguments.h"
#include "model/lower/builtins.h"
#include "model/lower/domain.h"

namespace mcpi::model {
namespace {

// The value where the condition holds, and NaN elsewhere. This costs a sample nothing if both are known. The
// listings of released draws hold these checks; a new draw takes its arguments through Arguments.
Value provided(const Call& call, Value condition, Value value, std::string_view rule) {
  if (condition.known() && condition.number != 1 && !call.conditional)
    call.builder.workspace().refuse("{}", rule);
  return call.builder.select(condition, value, constant(kNan));
}

Value positive(const Call& call, Value value, std::string_view rule) {
  return provided(call, call.builder.apply(Op::kLess, constant(0), value), value, rule);
}

Value not_negative(const Call& call, Value value, std::string_view rule) {
  return provided(call, call.builder.apply(Op::kLessEqual, constant(0), value), value, rule);
}

Value whole(const Call& call, Value value) {
  Builder& b = call.builder;
  return provided(call, b.apply(Op::kEqual, b.apply(Op::kFloor, value), value), value,
                  "the bounds must be whole numbers");
}

Value next_draw(Builder& b, Op op) {
  b.next_coordinate();
  return b.draw(op);
}

Value next_draw(Builder& b, Op op, Value parameter) {
  b.next_coordinate();
  return b.draw(op, parameter);
}

Value next_draw(Builder& b, Op op, Value first, Value second) {
  b.next_coordinate();
  return b.draw(op, first, second);
}

// Against rounding, and so that the draw's range is known.
Value clamped(Builder& b, Value value, Value low, Value high) {
  return b.seam(Seam::kKink, Op::kMin, b.seam(Seam::kKink, Op::kMax, value, low), high);
}

// A computed deviation goes unchecked: its sign does not change the distribution.
Value lower_normal(const Call& call) {
  Builder& b = call.builder;
  const Value deviation =
      call[1].known() ? not_negative(call, call[1], "the standard deviation must not be negative") : call[1];
  return b.add(call[0], b.multiply(deviation, next_draw(b, Op::kDrawNormal)));
}

Value lower_lognormal(const Call& call) { return call.builder.apply(Op::kExp, lower_normal(call)); }

Value lower_uniform(const Call& call) {
  const Range range(call[0], call[1]);
  if (range.unbounded())
    call.builder.workspace().refuse("the bounds must be finite; 'over' takes infinite ones");
  return range.sample(call.builder).value;
}

Value lower_exponential(const Call& call) {
  Builder& b = call.builder;
  const Value mean = b.divide(constant(1), positive(call, call[0], "the rate must be above 0"));
  return b.multiply(mean, next_draw(b, Op::kDrawExponential));
}

Value lower_weibull(const Call& call) {
  Builder& b = call.builder;
  const Value exponent = b.divide(constant(1), positive(call, call[0], "the shape must be above 0"));
  const Value scale = positive(call, call[1], "the scale must be above 0");
  return b.multiply(scale, power(b, next_draw(b, Op::kDrawExponential), exponent));
}

Value lower_poisson(const Call& call) {
  const Value mean = call[0];
  if (mean.known() && !call.conditional && std::isnan(poisson(mean.number, 0))) {
    call.builder.workspace().refuse("the mean must be from 0 to {:g}", kMaxPoissonMean);
  }
  call.builder.next_coordinate();
  return call.builder.draw(Op::kDrawPoisson, mean);
}

// By 1 - u, which keeps its digits where the probability is small.
Value lower_bernoulli(const Call& call) {
  constexpr std::string_view kRule = "the probability must be from 0 to 1";
  Builder& b = call.builder;
  const Value from_zero = not_negative(call, call[0], kRule);
  const Value probability = provided(call, b.apply(Op::kLessEqual, call[0], constant(1)), from_zero, kRule);
  return b.apply(Op::kLessEqual, next_draw(b, Op::kDrawComplement), probability);
}

Value lower_integer(const Call& call) {
  Builder& b = call.builder;
  const Value low = whole(call, call[0]);
  const Value span = b.subtract(whole(call, call[1]), low);
  const Value count = b.add(not_negative(call, span, "the lower bound must come first"), constant(1));
  b.next_coordinate();
  return b.add(low, b.draw(Op::kDrawInteger, count));
}

Value lower_gamma(const Call& call) {
  const Arguments arguments(call);
  const Value shape = arguments.positive(0, "the shape");
  const Value scale = arguments.positive(1, "the scale");
  return call.builder.multiply(scale, next_draw(call.builder, Op::kDrawGamma, shape));
}

Value lower_chi_square(const Call& call) {
  Builder& b = call.builder;
  const Value shape = b.divide(Arguments(call).positive(0, "the degrees of freedom"), constant(2));
  return b.multiply(constant(2), next_draw(b, Op::kDrawGamma, shape));
}

Value lower_beta(const Call& call) {
  const Arguments arguments(call);
  const Value a = arguments.positive(0, "the first shape, a,");
  return next_draw(call.builder, Op::kDrawBeta, a, arguments.positive(1, "the second shape, b,"));
}

Value lower_student_t(const Call& call) {
  return next_draw(call.builder, Op::kDrawStudentT, Arguments(call).above_zero(0, "the degrees of freedom"));
}

// A low, a mode and a high, with the shares of the width that lie on each side of the mode.
struct ThreePoints {
  Value low;
  Value high;
  Value width;
  Value left;
  Value right;
};

ThreePoints three_points(const Call& call) {
  Builder& b = call.builder;
  const Arguments arguments(call);
  const Value low = arguments.finite(0, "the low end");
  const Value high = arguments.above(arguments.finite(2, "the high end"), low, "the high end", "the low end");
  const Value mode = arguments.within(1, low, high, "the mode must be from the low end to the high end");
  const Value width = b.subtract(high, low);
  const Value left = b.divide(b.subtract(mode, low), width);
  return {low, high, width, left, b.divide(b.subtract(high, mode), width)};
}

Value lower_pert(const Call& call) {
  Builder& b = call.builder;
  const auto [low, high, width, left, right] = three_points(call);
  const auto shape = [&](Value share) { return b.add(constant(1), b.multiply(constant(4), share)); };
  const Value first = shape(left);
  const Value share = next_draw(b, Op::kDrawBeta, first, shape(right));
  return clamped(b, b.add(low, b.multiply(width, share)), low, high);
}

// The share of a triangle's width, from one end, that holds the probability `tail`. The mode lies `near` from
// that end and `far` from the other. Past it, the usual 1 - sqrt(rest * far) would lose a small share.
Value share_of_triangle(Builder& b, Value tail, Value rest, Value near, Value far) {
  const Value before = b.apply(Op::kSqrt, b.multiply(tail, near));
  const Value divisor = b.add(constant(1), b.apply(Op::kSqrt, b.divide(rest, far)));
  const Value after = b.add(near, b.divide(b.subtract(tail, near), divisor));
  return b.select(b.seam(Seam::kKink, Op::kLessEqual, tail, near), before, after);
}

// Each half is measured from its own end, and held to its side of the median.
Value lower_triangular(const Call& call) {
  Builder& b = call.builder;
  const auto [low, high, width, left, right] = three_points(call);
  const Value half = constant(0.5);
  const Value median = b.add(low, b.multiply(width, share_of_triangle(b, half, half, left, right)));
  const Value u = next_draw(b, Op::kDrawUniform);
  const Value rest = b.draw(Op::kDrawComplement);
  const Value is_lower = b.apply(Op::kLess, u, half);
  const Value tail = b.select(is_lower, u, rest);
  const Value others = b.select(is_lower, rest, u);
  const Value near = b.select(is_lower, left, right);
  const Value far = b.select(is_lower, right, left);
  const Value distance = b.multiply(width, share_of_triangle(b, tail, others, near, far));
  const Value lower = clamped(b, b.add(low, distance), low, median);
  return b.select(is_lower, lower, clamped(b, b.subtract(high, distance), median, high));
}

Value lower_pareto(const Call& call) {
  Builder& b = call.builder;
  const Arguments arguments(call);
  const Value rate = b.divide(constant(1), arguments.positive(0, "the shape"));
  const Value least = arguments.positive(1, "the least value");
  return b.multiply(least, b.apply(Op::kExp, b.multiply(rate, next_draw(b, Op::kDrawExponential))));
}

// -log(u) is log1p((1 - u) / u), which keeps its digits at both ends.
Value lower_gumbel(const Call& call) {
  Builder& b = call.builder;
  const Arguments arguments(call);
  const Value location = arguments.finite(0, "the location");
  const Value scale = arguments.positive(1, "the scale");
  const Value u = next_draw(b, Op::kDrawUniform);
  const Value exponential = b.apply(Op::kLog1p, b.divide(b.draw(Op::kDrawComplement), u));
  return b.subtract(location, b.multiply(scale, b.apply(Op::kLog, exponential)));
}

Value lower_truncated_normal(const Call& call) {
  Builder& b = call.builder;
  const Arguments arguments(call);
  const Value mean = arguments.finite(0, "the mean");
  const Value deviation = arguments.positive(1, "the standard deviation");
  const Value low = call[2];
  const Value high = arguments.above(call[3], low, "the high end", "the low end");
  const auto standard = [&](Value end) { return b.divide(b.subtract(end, mean), deviation); };
  const Value from = standard(low);
  const Value step = b.multiply(deviation, next_draw(b, Op::kDrawTruncatedNormal, from, standard(high)));
  return clamped(b, b.add(clamped(b, mean, low, high), step), low, high);
}

Value lower_binomial(const Call& call) {
  const Arguments arguments(call);
  const Value trials = arguments.count(0, kMaxTrials, "the number of trials");
  const Value p = arguments.within(1, constant(0), constant(1), "the probability must be from 0 to 1");
  return next_draw(call.builder, Op::kDrawBinomial, trials, p);
}

Value lower_negative_binomial(const Call& call) {
  const Arguments arguments(call);
  const Value successes = arguments.positive(0, "the number of successes");
  return next_draw(call.builder, Op::kDrawNegativeBinomial, successes,
                   arguments.chance(1, "the probability"));
}

constexpr auto kDistributions = std::to_array<Builtin>({
    {"normal", "mean, sd", 2, lower_normal},
    {"lognormal", "mu, sigma", 2, lower_lognormal},
    {"uniform", "a, b", 2, lower_uniform},
    {"exponential", "rate", 1, lower_exponential},
    {"weibull", "shape, scale", 2, lower_weibull},
    {"poisson", "mean", 1, lower_poisson},
    {"bernoulli", "p", 1, lower_bernoulli},
    {"integer", "low, high", 2, lower_integer},
    {"gamma_dist", "shape, scale", 2, lower_gamma},
    {"beta_dist", "a, b", 2, lower_beta},
    {"chi_square", "freedom", 1, lower_chi_square},
    {"student_t", "freedom", 1, lower_student_t},
    {"triangular", "low, mode, high", 3, lower_triangular},
    {"pert", "low, mode, high", 3, lower_pert},
    {"pareto", "shape, least", 2, lower_pareto},
    {"gumbel", "location, scale", 2, lower_gumbel},
    {"truncated_normal", "mean, sd, low, high", 4, lower_truncated_normal},
    {"binomial", "n, p", 2, lower_binomial},
    {"negative_binomial", "successes, p", 2, lower_negative_binomial},
});

}  // namespace

std::span<const Builtin> distributions() { return kDistributions; }

}  // namespace mcpi::model
