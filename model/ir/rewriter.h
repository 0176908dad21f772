// Makes a program from another. A pass goes through the old code in order, and keeps, replaces or leaves out
// each instruction.
//
// Registers and tables keep their numbers, and new ones come after them. New registers get types that are
// right but loose, and a new loop makes no pass, until assign_types runs again.
#pragma once

#include "model/ir/builder.h"
#include "model/ir/program.h"
#include "model/ir/workspace.h"

namespace mcpi::model {

class Rewriter {
 public:
  // The workspace holds the program's values. Both must outlive the rewriter.
  Rewriter(const Program& old, Workspace& workspace);

  // For new instructions, whose messages will point where `step` does. Old registers are in_register(id).
  Builder& builder_at(const Instruction& step);

  void keep(const Instruction& step) { builder_.keep(step); }

  // Sets the step's register to the value instead, which must be of no looser a type.
  void replace(const Instruction& step, Value value);

  // With the new code's dimension and cost. Results, reports and the like are those that the old
  // program has by then.
  Program finish() &&;

 private:
  const Program& old_;
  Builder builder_;
};

// After the last instruction.
Value value_of(Builder& builder, const Result& result);

}  // namespace mcpi::model
