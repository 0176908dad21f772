// The `over` variables, and the weight that turns a mean over their coordinates into an integral.
#pragma once

#include <string_view>
#include <vector>

#include "model/ir/builder.h"
#include "model/lower/array.h"
#include "model/lower/domain.h"

namespace mcpi::model {

class Integral {
 public:
  explicit Integral(Builder& builder) : builder_(builder) {}

  Value add_number(std::string_view name, const Range& range);
  Array add_vector(std::string_view name, const Range& range, int size);

  // For after the last variable is added.
  Value weighted(Value integrand);
  Value weight() const { return weight_; }  // Up to a known factor.
  Value log_weight();
  const std::vector<Variable>& variables() const { return variables_; }

 private:
  void weigh_by(Value factor, int power);

  Builder& builder_;
  std::vector<Variable> variables_;
  Value weight_ = constant(1);
  int exponent_ =
      0;  // The true weight is 2^exponent_ times as much. Zero unless the volume does not fit a double.
  bool unbounded_ = false;
};

}  // namespace mcpi::model
