// Changes of variables from a coordinate in (0, 1) to a range of integration.
#pragma once

#include "model/ir/builder.h"

namespace mcpi::model {

// Bounds that are computed in each sample are taken to be finite.
class Range {
 public:
  struct Point {
    Value value;
    Value weight;  // The derivative by the coordinate, negative for a reversed range.
  };

  Range(Value low, Value high) : low_(low), high_(high) {}

  bool unbounded() const;

  // Takes the next coordinate.
  Point sample(Builder& builder) const;

 private:
  Value low_;
  Value high_;
};

}  // namespace mcpi::model
