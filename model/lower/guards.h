// The conditions under which the code being checked takes effect. A program has no branches: it runs both
// sides of an `if` and every pass of a `while`, and these choose what is kept.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "model/ir/builder.h"

namespace mcpi::model {

class Guards {
 public:
  enum class Kind : std::uint8_t {
    kOperand,  // A side of if(c, a, b), or the right of `and` or `or`.
    kBlock,    // A side of the statement `if`, or a function's body.
    kLoop,     // The passes of a loop that may be left. Its condition is whether the loop still runs.
  };

  // One condition, for as long as it lives. It costs a sample nothing until something asks for a mask.
  class Guard {
   public:
    Guard(Guards& guards, Kind kind, Value condition = constant(1), bool negated = false);
    ~Guard() { guards_.open_.pop_back(); }
    Guard(const Guard&) = delete;
    Guard& operator=(const Guard&) = delete;

   private:
    Guards& guards_;
  };

  explicit Guards(Builder& builder) : builder_(builder) {}

  int level() const { return static_cast<int>(open_.size()); }
  bool known(int from_level = 0) const;  // Whether the mask would be.
  bool conditional() const;              // Whether a value may be discarded.

  // Whether all the conditions hold that were opened since that level. It is NaN if one that counts is.
  Value mask(int from_level = 0);

  // What a variable that was first set at that level holds after an assignment.
  Value masked(int from_level, Value fresh, Value old) {
    return builder_.select(mask(from_level), fresh, old);
  }

  // The index where it takes effect, and 1 elsewhere. Outside all blocks and loops it is left as it is, since
  // checkpoints know the listings of models that have only if(c, a, b).
  Value shielded(Value index, int size);

  // Of the innermost loop that may be left.
  Value& running();
  void leave() { running() = masked(0, constant(0), running()); }

  // Fails the samples that get here with the condition false. If that is all of them, it refuses the model.
  void demand(Value condition, std::string_view rule);

  // 1 in a sample that has met every demand so far, and otherwise NaN. Loops carry it.
  Value& health() { return health_; }
  Value if_healthy(Value value) { return builder_.select(health_, value, value); }

  // Adds to the logarithm of the weight of the samples that get here. Loops carry that too.
  void weigh(Value term);
  Value& log_weight() { return log_weight_; }
  bool is_weighted() const { return is_weighted_; }

 private:
  struct Open {
    Kind kind;
    Value condition;
    bool negated;
  };

  Builder& builder_;
  std::vector<Open> open_;
  Value health_ = constant(1);
  Value log_weight_ = constant(0);
  bool is_weighted_ = false;
};

}  // namespace mcpi::model
