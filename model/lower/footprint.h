// What a loop's body touches, found before it is checked. That decides whether the loop is run at once or
// kept.
#pragma once

#include <set>
#include <span>
#include <vector>

#include "model/syntax/tree.h"

namespace mcpi::model {

class Scope;
struct Function;

struct Footprint {
  explicit Footprint(const Scope& functions) : scope(&functions) {}

  const Scope* scope;
  std::set<const Function*> called;
  std::vector<Name> mentioned;
  std::vector<Name> assigned;  // With repeats.
  std::vector<const Statement*> outs;
  bool names_results = false;  // With `out` or `report`.
  bool draws = false;
  bool demands = false;  // With `assert`, or with a `while`'s limit.
  bool weighs = false;   // With `log_weight`.
  std::size_t size = 0;  // Expressions and statements.

  void add(const Expression& expression);
  void add(const Statement& statement);
  void add(std::span<const Statement> block);
};

}  // namespace mcpi::model
