// Lowers the statements that may stand anywhere: assignments, branches, loops, assertions and weights.
#pragma once

#include <span>

#include "model/lower/expressions.h"
#include "model/lower/results.h"

namespace mcpi::model {

class Block {
 public:
  // A function's body names no results.
  explicit Block(Expressions& expressions, Results* results = nullptr)
      : expressions_(expressions),
        results_(results),
        builder_(expressions.builder()),
        workspace_(builder_.workspace()),
        scope_(expressions.scope()),
        guards_(expressions.guards()) {}

  void lower(std::span<const Statement> statements);
  void lower(const Statement& statement);

 private:
  // block.cc
  Value condition(const Expression& expression);
  void weigh(const Statement& statement);
  void branch(const Statement& statement);
  std::map<int, Binding> side(Value condition, bool negated, std::span<const Statement> statements);
  void for_loop(const Statement& statement);
  void while_loop(const Statement& statement);

  // assignments.cc
  void assign(const Statement& statement);
  void define(int id, Term term);
  Term updated(const Statement& statement, const Term& old);
  Term masked(const Binding& target, const Term& fresh, const std::function<Term()>& old);
  void assign_number(const Statement& statement, Binding& target);
  void assign_table(const Statement& statement, Binding& target, Array& table);
  void assign_part(const Statement& statement, const Binding& target);

  Expressions& expressions_;
  Results* results_;
  Builder& builder_;
  Workspace& workspace_;
  Scope& scope_;
  Guards& guards_;
};

bool has_out_in_loop(std::span<const Statement> statements, bool in_loop = false);

}  // namespace mcpi::model
