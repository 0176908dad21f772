// Writes a program's code again, with each draw made from a changed coordinate.
#pragma once

#include "model/adapt/change.h"
#include "model/ir/rewriter.h"

namespace mcpi::model {

void redraw(const Program& old, Change& change, Precision precision, Rewriter& rewriter);

// Whether the draws that follow this kNext include a normal one.
bool is_drawn_as_normal(const Program& program, std::size_t next);

}  // namespace mcpi::model
