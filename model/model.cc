#include "model/model.h"

#include "core/error.h"
#include "model/ir/verify.h"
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
  Workspace workspace;
  try {
    model.program = lower(syntax, Inputs(source, syntax), workspace);
    for (const Pass pass : {assign_types, drop_proven_checks, prune}) {
      model.program = pass(model.program, workspace);
      verify(model.program);
    }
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
  return model;
}

}  // namespace mcpi::model
