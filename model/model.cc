#include "model/model.h"

#include "core/error.h"
#include "model/ir/verify.h"
#include "model/limits.h"
#include "model/lower/inputs.h"
#include "model/lower/statements.h"
#include "model/passes/passes.h"
#include "model/syntax/parser.h"
#include "model/syntax/unread.h"

namespace mcpi::model {
namespace {

std::vector<std::string> describe_slips(const Syntax& syntax, const Text& text) {
  constexpr std::size_t kMostSlips = 8;
  std::vector<std::string> slips;
  for (const Name& name : unread_variables(syntax)) {
    if (slips.size() == kMostSlips) break;
    slips.push_back(fmt::format(
        "{}: '{}' is set and never read. Look for a misspelt name, or a line that was meant to go "
        "on and needs brackets; if it is meant, call it '_{}'",
        text.place(name.where), name.text, name.text));
  }
  return slips;
}

Program run_passes(Program program, Aim aim, Workspace& workspace) {
  const auto run = [&](std::initializer_list<Pass> passes) {
    for (const Pass pass : passes) {
      program = pass(program, workspace);
      verify(program);
    }
  };
  run({assign_types, drop_proven_checks, prune});
  if (!std::ranges::all_of(program.results, &Result::shown))
    run({aim == Aim::kRows ? merge_namesakes : merge_arguments});
  if (aim == Aim::kRows) return program;
  if (aim == Aim::kDistributions) run({describe_distributions});
  if (program.log_weight >= 0) run({report_weighted});
  if (!takes_only_means(program)) run({gather, assign_types});
  return program;
}

Model translate(const Source& source, Aim aim, int steps) {
  if (source.variables.size() + source.settings.size() + source.data.size() > kMaxInputs) {
    refuse("there are more than the limit of {} variables, settings and data tables", kMaxInputs);
  }
  Model model{.text = Text(source.variables, source.text)};
  const Syntax syntax = parse(model.text);
  Workspace workspace;
  workspace.allow(steps);
  try {
    model.program = run_passes(lower(syntax, Inputs(source, syntax), workspace), aim, workspace);
  } catch (const Mistake& mistake) {
    model.text.refuse(mistake.where, "{}", mistake.what());
  }
  if (model.program.cost > kMaxCost) {
    refuse(
        "a sample takes more than the limit of {} operations, where slow ones such as poisson, gamma and a "
        "write at a drawn index each count as many",
        kMaxCost);
  }
  model.values = workspace.values();
  model.slips = describe_slips(syntax, model.text);
  return model;
}

}  // namespace

Model compile(const Source& source, Aim aim) { return translate(source, aim, kMaxCheckingSteps); }

std::optional<Model> compile_within(const Source& source, int steps) try {
  return translate(source, Aim::kEstimates, steps);
} catch (const Overspent&) {
  return std::nullopt;
}

}  // namespace mcpi::model
