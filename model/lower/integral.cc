#include "model/lower/integral.h"

#include <string>

namespace mcpi::model {

Value Integral::add_number(std::string_view name, const Range& range) {
  const auto [value, weight] = range.sample(builder_);
  weight_ = builder_.multiply(weight_, weight);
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

  weight_ = builder_.multiply(
      weight_, weight.known() ? builder_.apply(Op::kPow, weight, constant(size)) : product.value);
  unbounded_ |= range.unbounded();
  variables_.push_back({.name = std::string(name), .table = table, .where = builder_.workspace().where()});
  return {{.rows = size}, table};
}

Value Integral::weighted(Value integrand) {
  if (integrand.is(0)) return integrand;
  Value product = builder_.multiply(integrand, weight_);
  // Far out on an infinite range the weight may overflow where the integrand has underflowed.
  if (unbounded_) product = builder_.select(integrand, product, constant(0));
  // An empty range gives 0, even if the integrand is infinite at its one point.
  return builder_.select(weight_, product, constant(0));
}

}  // namespace mcpi::model
