// Variables that are set and never read. A line that was meant to continue leaves one, as does a misspelt
// name.
#pragma once

#include <vector>

#include "model/syntax/tree.h"

namespace mcpi::model {

// Where each is first set, in the text's order. To read a variable only to set it again is no read. A name
// that starts with an underscore is taken to be meant.
std::vector<Name> unread_variables(const Syntax& syntax);

}  // namespace mcpi::model
