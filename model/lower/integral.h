// The `over` variables, and the weight that turns a mean over their coordinates into an integral.
#pragma once

#include <string_view>
#include <vector>

#include "model/ir/builder.h"
#include "model/lower/array.h"
#include "model/lower/domain.h"
#include "model/model.h"

namespace mcpi::model {

class Integral {
 public:
  Integral(Builder& builder, std::vector<Variable>& variables) : builder_(builder), variables_(variables) {}

  Value add_number(std::string_view name, const Range& range);
  Array add_vector(std::string_view name, const Range& range, int size);

  // For after the last variable is added.
  Value weighted(Value integrand);

 private:
  Builder& builder_;
  std::vector<Variable>& variables_;
  Value weight_ = constant(1);
  bool unbounded_ = false;
};

}  // namespace mcpi::model
