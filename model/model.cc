#include "model/model.h"

#include "core/error.h"
#include "model/limits.h"
#include "model/pipeline.h"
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

// Gives the model the program that `write` makes, and the workspace's values.
template <class Write>
Model rewritten(Model model, Write write) {
  Workspace workspace(std::move(model.values));
  refusing(model.text, [&] { write(model.program, workspace); });
  check_cost(model.program);
  model.values = workspace.values();
  return model;
}

Model translate(const Source& source, Aim aim, int steps) {
  if (source.variables.size() + source.settings.size() + source.data.size() > kMaxInputs) {
    refuse("there are more than the limit of {} variables, settings and data tables", kMaxInputs);
  }
  if (source.derivatives.size() + source.second_derivatives.size() > kMaxInputs)
    refuse("derivatives are asked in more than the limit of {} numbers", kMaxDerivatives);
  const Text text(source.variables, source.text);
  const Syntax syntax = parse(text);
  Model model = rewritten({.text = text}, [&](Program& program, Workspace& workspace) {
    workspace.allow(steps);
    program = write_draft(source, syntax, aim, workspace);
  });
  model.slips = describe_slips(syntax, text);
  return model;
}

}  // namespace

Model compile_draft(const Source& source, Aim aim) { return translate(source, aim, kMaxCheckingSteps); }

Model finish(Model draft, const Method& method, Precision precision) {
  return rewritten(std::move(draft), [&](Program& program, Workspace& workspace) {
    finish_draft(program, method, precision, workspace);
  });
}

Model compile(const Source& source, Aim aim) {
  Model draft = compile_draft(source, aim);
  return aim == Aim::kRows ? std::move(draft) : finish(std::move(draft), {}, Precision::kDouble);
}

Model watch_results(Model draft, std::span<const int> results) {
  return rewritten(std::move(draft), [&](Program& program, Workspace& workspace) {
    program = with_margins(program, results, workspace);
    run_passes({assign_types, prune}, program, workspace);
  });
}

Model watch_method(Model watched, const Method& method, bool with_coordinates, Precision precision) {
  return rewritten(std::move(watched), [&](Program& program, Workspace& workspace) {
    program = watch_variables(program, method, with_coordinates, precision, workspace);
    run_passes({assign_types, prune}, program, workspace);
  });
}

std::optional<Model> compile_within(const Source& source, int steps) try {
  return finish(translate(source, Aim::kEstimates, steps), {}, Precision::kDouble);
} catch (const Overspent&) {
  return std::nullopt;
}

}  // namespace mcpi::model
