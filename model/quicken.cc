#include "model/quicken.h"

#include <utility>

#include "model/pipeline.h"
#include "model/quicken/passes.h"

namespace mcpi::model {

std::optional<Model> quicken(const Model& model, Precision precision, Runner runner) {
  if (model.values.size() > kMostQuickenedValues) return std::nullopt;
  std::optional<Model> quick;
  const auto attempt = [&](auto pass) {
    const Model& current = quick ? *quick : model;
    Workspace workspace(current.values);
    try {
      std::optional<Program> program = pass(current.program, workspace);
      if (!program) return;
      run_passes({assign_types, drop_proven_checks, prune}, *program, workspace);
      quick = Model{.program = std::move(*program), .values = workspace.values()};
    } catch (const Mistake&) {  // NOLINT(bugprone-empty-catch): it outgrew a limit, so it stays as it was.
    }
  };
  attempt([precision](const Program& program, Workspace& workspace) {
    return merge_divisions(program, precision, workspace);
  });
  if (runner == Runner::kInterpreter) attempt(unroll);
  attempt(tabulate_passes);
  return quick;
}

}  // namespace mcpi::model
