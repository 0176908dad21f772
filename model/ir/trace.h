// The work done before a run, as far as it depends on the params that derivatives are taken in. It is folded
// as any other is, and also written down here, to be differentiated.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "model/ir/dependence.h"
#include "model/ir/value.h"

namespace mcpi::model {

struct Trace {
  // A kValue is a leaf. A kCopy was picked from among others, on which it is taken to depend too.
  struct Node {
    Op op;
    Operands operands;
    double number;
    Dependence dependence;
    Seam seam = Seam::kNone;
  };

  struct Param {
    std::string name;      // With its indices, if it is a cell.
    std::string declared;  // Without.
    double value;
  };

  Value value_of(int node) const { return {Value::Kind::kBound, ~node, nodes[node].number}; }
  Dependence dependence(Value value) const {
    return value.is_traced() ? nodes[~value.id].dependence : Dependence();
  }

  std::vector<Node> nodes;  // Each comes after its operands.
  std::vector<Param> params;
};

inline bool any_traced(std::span<const Value> values) {
  return std::ranges::any_of(values, &Value::is_traced);
}

}  // namespace mcpi::model
