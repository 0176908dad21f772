// The steps from a model's text to its program. All of them throw a Mistake, which `refusing` makes an Error.
#pragma once

#include <initializer_list>

#include "model/lower/inputs.h"
#include "model/model.h"
#include "model/passes/passes.h"

namespace mcpi::model {

void run_passes(std::initializer_list<Pass> passes, Program& program, Workspace& workspace);

Program write_draft(const Source& source, const Syntax& syntax, Aim aim, Workspace& workspace,
                    Nudges nudges = {});
void finish_draft(Program& program, const Method& method, Precision precision, Workspace& workspace);

void check_cost(const Program& program);

template <class Work>
auto refusing(const Text& text, Work work) try {
  return work();
} catch (const Mistake& mistake) {
  text.refuse(mistake.where, "{}", mistake.what());
}

}  // namespace mcpi::model
