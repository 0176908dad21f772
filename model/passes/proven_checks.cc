#include <utility>

#include "model/ir/rewriter.h"
#include "model/passes/passes.h"

namespace mcpi::model {

Program drop_proven_checks(const Program& program, Workspace& workspace) {
  Rewriter rewriter(program, workspace);
  // Released listings have this literal first, and each subtraction in the index's own place and register.
  const Register one = rewriter.builder_at({}).register_of(constant(1));
  for (const Instruction& step : program.code) {
    if (step.op == Op::kIndex && program.registers[step.out] != Type::kVarying) {
      rewriter.keep({.op = Op::kSubtract, .out = step.out, .a = step.a, .b = one, .where = step.where});
    } else {
      rewriter.keep(step);
    }
  }
  return std::move(rewriter).finish();
}

}  // namespace mcpi::model
