// Writes a program's code again, with each draw made from a changed coordinate.
#pragma once

#include "model/adapt/change.h"
#include "model/ir/rewriter.h"

namespace mcpi::model {

// Gives the sample's blur: the share by which its draws may misplace probability, since most kinds still end
// in a 32-bit word, and the rest have a last tail.
Value redraw(const Program& old, Change& change, Precision precision, Rewriter& rewriter);

// Whether the draws that follow this kNext include a normal one.
bool is_drawn_as_normal(const Program& program, std::size_t next);

}  // namespace mcpi::model
