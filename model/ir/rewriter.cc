#include "model/ir/rewriter.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "model/ir/arithmetic.h"
#include "model/ir/work.h"

namespace mcpi::model {
namespace {

Type computed_type(const Program& program, const Instruction& step) {
  Type type = info(step.op).exact_on_gpu ? Type::kDouble : Type::kUniform;
  for (const Register id : {step.a, step.b, step.c}) {
    if (id != kNoRegister) type = std::max(type, program.registers[id]);
  }
  return type;
}

// One that is right whatever comes later. So a copy varies, as a loop may carry anything into it.
Type safe_type(const Program& program, const Instruction& step) {
  if (step.op == Op::kLoop) return Type::kInteger;
  if (step.op == Op::kLiteral && fits_integer(step.number) && !std::signbit(step.number))
    return Type::kInteger;
  const bool varies = info(step.op).form == Form::kDraw || step.op == Op::kIndex || step.op == Op::kCopy ||
                      (step.op == Op::kLoad && program.tables[step.n].writable);
  return varies ? Type::kVarying : computed_type(program, step);
}

}  // namespace

Rewriter::Rewriter(const Program& old, Workspace& workspace) : old_(old), builder_(workspace, old) {
  workspace.renew_limits();
}

Builder& Rewriter::builder_at(const Instruction& step) {
  builder_.workspace().at(step.where);
  return builder_;
}

void Rewriter::replace(const Instruction& step, Value value) {
  keep({.op = Op::kCopy, .out = step.out, .a = builder_.register_of(value), .where = step.where});
}

Program Rewriter::finish() && {
  Program written = std::move(builder_).finish();
  Program program = old_;
  program.registers = std::move(written.registers);
  program.tables = std::move(written.tables);
  program.code = std::move(written.code);
  program.rules = std::move(written.rules);
  program.values = written.values;
  for (const Instruction& step : program.code) {
    if (step.out >= std::ssize(old_.registers)) program.registers[step.out] = safe_type(program, step);
  }
  program.dimension = static_cast<int>(dimension_of(program));
  program.cost = cost_of(program);
  return program;
}

Value value_of(Builder& builder, const Result& result) {
  return result.table < 0 ? in_register(result.value) : builder.load(result.table, constant(result.cell));
}

}  // namespace mcpi::model
