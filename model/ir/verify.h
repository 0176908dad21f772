// What a legal program is.
#pragma once

#include "model/ir/program.h"

namespace mcpi::model {

// Throws an Error of kind kFailed, which names the rule, unless the program keeps the promises of program.h
// and op.h. Any program is safe to check, in time that grows with its length alone. What only running it
// would show is taken on trust: that uniform indices are in range, and that loops make the passes that they
// claim.
void verify(const Program& program);

}  // namespace mcpi::model
