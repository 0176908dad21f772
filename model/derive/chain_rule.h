// The derivative of one step of arithmetic, and of a number that a trace has made.
#pragma once

#include <functional>
#include <unordered_map>

#include "model/ir/builder.h"

namespace mcpi::model {

// Of y = op(operands), from theirs. An operand whose tangent is 0 adds 0, even where its slope is infinite.
Value tangent_of(Builder& builder, Op op, Seam seam, const Operands& operands, Value y,
                 const Operands& tangents);

// Tangents are traced too, so theirs can be taken in turn.
class TracedTangents {
 public:
  using OfLeaf = std::function<Value(int node, int input)>;

  // The builder must outlive it.
  TracedTangents(Builder& builder, OfLeaf of_leaf) : builder_(builder), of_leaf_(std::move(of_leaf)) {}

  Value of(Value value, int input);

 private:
  std::optional<Value> if_ready(Value value, int input) const;
  Value of_node(int node, int input, const Operands& tangents);

  Builder& builder_;
  OfLeaf of_leaf_;
  std::unordered_map<u64, Value> found_;
};

}  // namespace mcpi::model
