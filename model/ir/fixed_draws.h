// The draws whose operands are the same throughout a run, and the tables in which back ends look them up.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "model/ir/program.h"

namespace mcpi::model {

inline constexpr std::size_t kMaxDrawTableBytes = 4 << 20;  // For all of a model's tables together.

// Which draws are fixed depends on the program alone, and never on its values.
class FixedDraws {
 public:
  explicit FixedDraws(const Program& program);

  bool empty() const { return draws_.empty(); }
  bool has(const Instruction& step) const { return step.out != kNoRegister && is_fixed_[step.out]; }

  // Of any instruction of the program, allowing for a table.
  Price price(const Instruction& step) const;

  // One array, so that it is easy to copy to a device; empty if no draw is fixed. Word r is where the
  // DrawTable for register r starts. That is blank unless a fixed draw sets the register, its operands have a
  // table, and there is still room.
  std::vector<u32> tabulate(std::span<const double> values) const;

 private:
  struct Draw {
    Op op;
    Register out;
    Instruction a;  // The kLiteral or kValue that gives each operand.
    Instruction b;
  };

  std::vector<Draw> draws_;
  std::vector<bool> is_fixed_;  // By register.
};

}  // namespace mcpi::model
