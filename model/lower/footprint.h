// What a loop's body touches, found before it is checked. That decides whether the loop is run at once or
// kept.
#pragma once

#include <vector>

#include "model/syntax/tree.h"

namespace mcpi::model {

struct Footprint {
  std::vector<Name> mentioned;
  std::vector<Name> assigned;  // With repeats.
  bool draws = false;
  bool names_results = false;
  std::size_t size = 0;  // Expressions and statements.

  void add(const Expression& expression);
  void add(const Statement& statement);
};

}  // namespace mcpi::model
