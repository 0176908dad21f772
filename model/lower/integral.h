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
  const std::vector<Variable>& variables() const { return variables_; }

 private:
  Builder& builder_;
  std::vector<Variable> variables_;
  Value weight_ = constant(1);
  bool unbounded_ = false;
};

}  // namespace mcpi::model
