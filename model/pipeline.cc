#include "model/pipeline.h"

#include "core/error.h"
#include "model/derive/sensitivity.h"
#include "model/ir/verify.h"
#include "model/lower/statements.h"

namespace mcpi::model {

void run_passes(std::initializer_list<Pass> passes, Program& program, Workspace& workspace) {
  for (const Pass pass : passes) {
    program = pass(program, workspace);
    verify(program);
  }
}

Program write_draft(const Source& source, const Syntax& syntax, Aim aim, Workspace& workspace,
                    Nudges nudges) {
  Program program = lower(syntax, Inputs(source, syntax, std::move(nudges)), workspace);
  run_passes({assign_types, drop_proven_checks, prune}, program, workspace);
  if (!std::ranges::all_of(program.results, &Result::shown))
    run_passes({aim == Aim::kRows ? merge_namesakes : merge_arguments}, program, workspace);
  if (aim == Aim::kDistributions) run_passes({describe_distributions}, program, workspace);
  if (source.sensitivity) {
    try {
      program = measure_sensitivity(program, workspace);
      run_passes({assign_types, prune}, program, workspace);
    } catch (const Mistake& mistake) {
      refuse("with a copy of itself for each input's sensitivity, {}", mistake.what());
    }
  }
  return program;
}

void finish_draft(Program& program, const Method& method, Precision precision, Workspace& workspace) {
  if (method.rotates() || method.weighs()) {
    program = change_variables(program, method, precision, workspace);
    run_passes({assign_types, prune}, program, workspace);
  }
  if (program.log_weight >= 0) run_passes({report_weighted}, program, workspace);
  if (!takes_only_means(program)) run_passes({gather, assign_types}, program, workspace);
}

void check_cost(const Program& program) {
  if (program.cost <= kMaxCost) return;
  refuse(
      "a sample takes more than the limit of {} operations, where slow ones such as poisson, gamma and a "
      "write at a drawn index each count as many",
      kMaxCost);
}

}  // namespace mcpi::model
