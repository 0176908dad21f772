// Each distribution takes one coordinate, and rises with it.
#include <array>
#include <cmath>

#include "core/distributions/poisson.h"
#include "model/ir/arithmetic.h"
#include "model/lower/builtins.h"
#include "model/lower/domain.h"

namespace mcpi::model {
namespace {

// The value where the condition holds, and NaN elsewhere. This costs a sample nothing if both are known.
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

constexpr auto kDistributions = std::to_array<Builtin>({
    {"normal", "mean, sd", 2, lower_normal},
    {"lognormal", "mu, sigma", 2, lower_lognormal},
    {"uniform", "a, b", 2, lower_uniform},
    {"exponential", "rate", 1, lower_exponential},
    {"weibull", "shape, scale", 2, lower_weibull},
    {"poisson", "mean", 1, lower_poisson},
    {"bernoulli", "p", 1, lower_bernoulli},
    {"integer", "low, high", 2, lower_integer},
});

}  // namespace

std::span<const Builtin> distributions() { return kDistributions; }

}  // namespace mcpi::model
