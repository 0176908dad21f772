#include "model/model.h"

#include <utility>

#include "core/error.h"
#include "model/limits.h"
#include "model/lower/inputs.h"
#include "model/lower/statements.h"
#include "model/passes/passes.h"
#include "model/syntax/parser.h"

namespace mcpi::model {

Model compile(const Source& source) {
  if (source.variables.size() + source.settings.size() + source.data.size() > kMaxInputs) {
    refuse("there are more than the limit of {} variables, settings and data tables", kMaxInputs);
  }
  Model model{.text = Text(source.variables, source.text)};
  const Syntax syntax = parse(model.text);
  Workspace workspace(model.text);
  Draft draft = lower(syntax, Inputs(source, syntax), workspace, model.variables);
  const Rehearsal rehearsal = assign_types(draft, workspace);
  prune(draft.program, rehearsal, model.variables);
  if (draft.program.cost > kMaxCost) {
    refuse(
        "a sample takes more than the limit of {} operations, where poisson, gamma and a write at a drawn "
        "index each count as many",
        kMaxCost);
  }

  model.values = workspace.values();
  model.program = std::move(draft.program);
  model.program.values = static_cast<int>(model.values.size());
  return model;
}

}  // namespace mcpi::model
