#include <optional>
#include <utility>

#include "model/ir/flow.h"
#include "model/ir/rehearsal.h"
#include "model/ir/rewriter.h"
#include "model/passes/passes.h"

namespace mcpi::model {
namespace {

using Marks = std::vector<bool>;  // By register.

// The registers that `is_source` picks, and all that are made from them. A loop's counter is made from
// nothing: its bounds are checked apart.
template <class Predicate>
Marks downstream(const Program& program, Predicate is_source) {
  Flow flow(program.registers.size());
  for (const Instruction& step : program.code) {
    if (step.out == kNoRegister || step.op == Op::kLoop) continue;
    if (is_source(step)) flow.start_at(step.out);
    flow.link_operands_to(step, step.out);
  }
  return flow.reached();
}

// Those that need more than constants and loop counters.
Marks find_unforeseen(const Program& program) {
  return downstream(program, [&](const Instruction& step) {
    return step.op == Op::kValue || info(step.op).form == Form::kDraw ||
           (step.op == Op::kLoad && !program.tables[step.n].constant);
  });
}

// An index that can't be checked now is checked in each sample, even if it comes only from params.
Marks find_varying(const Program& program, const Marks& unforeseen) {
  return downstream(program, [&](const Instruction& step) {
    return info(step.op).form == Form::kDraw || (step.op == Op::kLoad && program.tables[step.n].writable) ||
           (step.op == Op::kIndex && unforeseen[step.a]);
  });
}

// Loop bounds, uniform indices, and all that those are made from.
Marks find_exact(const Program& program, const Marks& varying) {
  Flow flow(program.registers.size());
  for (const Instruction& step : program.code) {
    if (step.op == Op::kLoop || (step.op == Op::kIndex && !varying[step.out])) flow.start_at(step.out);
    if ((step.op == Op::kLoad || step.op == Op::kStore) && !varying[step.a]) flow.start_at(step.a);
    flow.link_to_operands(step.out, step);
  }
  return flow.reached();
}

Marks find_fractional(const Program& program, const Rehearsal& rehearsal) {
  return downstream(program, [&](const Instruction& step) {
    return !info(step.op).on_integers || !rehearsal.fits_integer[step.out];
  });
}

// Those that may be other than 0 or 1, and then the tables that may hold such. A load counts as one of them,
// unless the search goes `through_tables`.
Marks find_non_indicators(const Program& program, bool through_tables) {
  Flow flow(program.registers.size() + program.tables.size());
  Marks is_one(program.registers.size());
  for (const Instruction& step : program.code) {
    if (info(step.op).is_comparison) continue;
    if (step.op == Op::kLiteral && (step.number == 0 || step.number == 1)) {
      is_one[step.out] = step.number == 1;
    } else if (step.op == Op::kSelect || (step.op == Op::kSubtract && is_one[step.a])) {
      flow.link(step.b, step.out);
      flow.link(step.c, step.out);
    } else if (step.op == Op::kCopy || step.op == Op::kMultiply || step.op == Op::kMin ||
               step.op == Op::kMax) {
      flow.link_operands_to(step, step.out);
    } else if (step.op == Op::kRequire) {
      flow.link(step.a, step.out);
    } else if (step.op == Op::kStore) {
      flow.link(step.b, table_node(program, step.n));
    } else if (step.op == Op::kLoad && through_tables && program.tables[step.n].writable) {
      flow.link(table_node(program, step.n), step.out);
    } else {
      flow.start_at(step.out);
    }
  }
  return flow.reached();
}

// The flags choose a result's kind of interval, so one in a register keeps those that it was released with.
void flag_results(Program& program, const Marks& varying) {
  const Marks in_registers = find_non_indicators(program, false);
  const Marks in_tables = find_non_indicators(program, true);
  for (Result& result : program.results) {
    if (result.table < 0) {
      result.constant = !varying[result.value];
      result.indicator = !in_registers[result.value];
    } else {
      result.constant = !program.tables[result.table].writable;
      result.indicator = !result.constant && !in_tables[table_node(program, result.table)];
    }
  }
}

Program with_passes(const Program& program, const Rehearsal& rehearsal, Workspace& workspace) {
  Rewriter rewriter(program, workspace);
  Register counter = kNoRegister;
  for (Instruction step : program.code) {
    if (step.op == Op::kLeave) {
      const std::optional<int> coordinates = rehearsal.coordinates[counter];
      if (!coordinates) continue;
      step.n = *coordinates;
    }
    if (step.op == Op::kLoop) {
      counter = step.out;
      step.n = rehearsal.most_passes[step.out];
      step.passes = rehearsal.passes[step.out];
    }
    rewriter.keep(step);
  }
  return std::move(rewriter).finish();
}

}  // namespace

Program assign_types(const Program& draft, Workspace& workspace) {
  Program program = draft;
  const Marks unforeseen = find_unforeseen(program);
  for (const Instruction& step : program.code) {
    if (step.op == Op::kLoop && (unforeseen[step.a] || unforeseen[step.b])) {
      workspace.at(step.where)
          .refuse(
              "a loop's bounds may use only constants and the variables of outer loops; for a drawn count n, "
              "write 'k = 0; while k < n limit 1000 {{ k += 1; ... }}'");
    }
  }
  const Marks varying = find_varying(program, unforeseen);
  const Marks exact = find_exact(program, varying);
  const Rehearsal rehearsal(program, exact, workspace);
  const Marks fractional = find_fractional(program, rehearsal);
  for (std::size_t id = 0; id < program.registers.size(); ++id) {
    if (exact[id]) {
      program.registers[id] = fractional[id] ? Type::kDouble : Type::kInteger;
    } else {
      program.registers[id] = varying[id] ? Type::kVarying : Type::kUniform;
    }
  }
  flag_results(program, varying);
  return with_passes(program, rehearsal, workspace);
}

}  // namespace mcpi::model
