#include "model/lower/integral.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <string>

namespace mcpi::model {

Value Integral::add_number(std::string_view name, const Range& range) {
  const auto [value, weight] = range.sample(builder_);
  weigh_by(weight, 1);
  unbounded_ |= range.unbounded();
  variables_.push_back({.name = std::string(name),
                        .value = builder_.register_of(value),
                        .where = builder_.workspace().where()});
  return value;
}

Array Integral::add_vector(std::string_view name, const Range& range, int size) {
  const int table = builder_.add_writable_table(size);
  Builder::Carried product = builder_.carry(constant(1));
  const Value offset = builder_.open_loop(constant(0), constant(size - 1));
  const auto [value, weight] = range.sample(builder_);
  builder_.store(table, offset, value);
  product.next = builder_.multiply(product.value, weight);
  builder_.close_loop({{product}});

  weight.known() ? weigh_by(weight, size) : weigh_by(product.value, 1);
  unbounded_ |= range.unbounded();
  variables_.push_back({.name = std::string(name), .table = table, .where = builder_.workspace().where()});
  return {{.rows = size}, table};
}

// The volume of 200 ranges of 0.01 does not fit a double, though the integral over them may.
void Integral::weigh_by(Value factor, int power) {
  const double so_far = weight_.known() ? weight_.number : 1;
  const bool scalable = factor.known() && std::isnormal(factor.number) && std::isnormal(so_far);
  const double raised = std::pow(factor.number, power);
  if (!scalable || (std::isnormal(raised) && std::isnormal(so_far * raised))) {
    weight_ =
        builder_.multiply(weight_, power == 1 ? factor : builder_.apply(Op::kPow, factor, constant(power)));
    return;
  }
  long double mantissa = so_far;
  for (int exponent = 0, left = power; left > 0; --left) {
    mantissa = std::frexp(mantissa * factor.number, &exponent);
    exponent_ += exponent;
  }
  Value scaled = builder_.workspace().bound(static_cast<double>(mantissa));
  if (factor.is_traced() || weight_.is_traced()) {
    // These are 1, and carry the slopes.
    const auto one = [&](Value each) {
      return builder_.divide(each, builder_.workspace().bound(each.number));
    };
    scaled = builder_.multiply(scaled, builder_.apply(Op::kPow, one(factor), constant(power)));
    if (weight_.known()) scaled = builder_.multiply(scaled, one(weight_));
  }
  weight_ = weight_.known() ? scaled : builder_.multiply(weight_, scaled);
}

Value Integral::log_weight() {
  return builder_.add(builder_.apply(Op::kLog, weight_),
                      builder_.workspace().bound(exponent_ * std::numbers::ln2));
}

Value Integral::weighted(Value integrand) {
  if (integrand.is(0)) return integrand;
  // To a derivative, the choices below would look like jumps.
  const bool is_traced = builder_.workspace().is_tracing();
  Value product = builder_.apply(is_traced ? Op::kTimes : Op::kMultiply, integrand, weight_);
  constexpr int kLargestStep = 1000;
  for (int left = std::clamp(exponent_, -3 * kLargestStep, 3 * kLargestStep), step = 0; left != 0;
       left -= step) {
    step = std::clamp(left, -kLargestStep, kLargestStep);
    product = builder_.multiply(product, builder_.workspace().bound(std::ldexp(1.0, step)));
  }
  if (product.known() && product.number == 0 && integrand.number != 0 && weight_.number != 0) {
    const double digits =
        std::log10(std::abs(weight_.number)) + exponent_ * std::numbers::ln2 / std::numbers::ln10;
    builder_.workspace().refuse(
        "this times a volume of about 1e{:.0f} underflows double precision; scale it up", digits);
  }
  if (is_traced) return product;
  // Far out on an infinite range the weight may overflow where the integrand has underflowed.
  if (unbounded_) product = builder_.select(integrand, product, constant(0));
  // An empty range gives 0, even if the integrand is infinite at its one point.
  return builder_.select(weight_, product, constant(0));
}

}  // namespace mcpi::model
