// Checks expressions and lowers them to instructions. Operands go from left to right, and so do their draws.
#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "model/ir/builder.h"
#include "model/lower/array.h"
#include "model/lower/footprint.h"
#include "model/lower/guards.h"
#include "model/lower/scope.h"
#include "model/lower/statistics.h"
#include "model/lower/table_functions.h"
#include "model/syntax/tree.h"

namespace mcpi::model {

// An index from 1, and where it was written.
struct Subscript {
  Value value;
  int where = 0;
};

class Expressions {
 public:
  // With a builder of a formula, the expressions are a report's: they may take statistics, and nothing else
  // that differs between samples.
  Expressions(Builder& builder, Scope& scope, Statistics* statistics = nullptr)
      : workspace_(builder.workspace()),
        builder_(builder),
        scope_(scope),
        guards_(builder),
        statistics_(statistics) {}

  Builder& builder() { return builder_; }
  Scope& scope() { return scope_; }
  Guards& guards() { return guards_; }

  Term evaluate(const Expression& expression);
  Value number(const Expression& expression);
  Value constant_number(const Expression& expression, std::string_view what);
  int size(const Expression& expression);  // Of a table.
  Term independent(Term term);             // Fit to keep under a name.
  Term combine(Operator sign, const Term& left, const Term& right);
  void check_arity(const Expression& call, std::string_view parameters, bool fits);

  Array& array_named(const Name& name);
  // One for each dimension, or one for a matrix's row. `what` is for messages.
  std::vector<Subscript> subscripts(Shape shape, const Name& what, std::span<const Expression> indices);
  Position position(Shape shape, std::span<const Subscript> subscripts);
  Term pick(const Array& table, std::span<const Subscript> subscripts);

  // Such as "price[3]".
  std::string result_name(const Name& name, std::span<const Expression> indices);

  struct Loop {
    const Name* counter = nullptr;  // None in a `while`.
    Value first;
    Value last;
    int where = 0;
    std::function<void(Footprint&)> survey;  // Adds the body.
    std::function<void()> body;
    std::function<std::vector<Value*>(const Footprint&)> totals;  // What the body changes besides variables.
    bool keeps_results = false;  // Whether it may stay a loop though it names results.
    // For a loop that may be left: whether it makes a first pass, and afterwards whether it would make
    // another.
    Value* running = nullptr;
    bool skips_passes = true;  // Once it is left. Not if they must be counted, as an `out`'s are.
  };

  Value loop_bound(const Expression& expression);

  // A loop that needs no sample is run now, and one that names results is written out. The rest stay loops.
  void lower(const Loop& loop);

 private:
  bool in_report() const { return builder_.use() == Builder::Use::kFormula; }

  // expressions.cc
  Term variable(const Name& name);
  Term element(const Expression& expression);
  Term unary(const Expression& expression);
  Term chain(const Expression& expression);
  Term logical(const Expression& expression);
  Term operand_under(const Term& condition, bool negated, const Expression& expression);
  Value reduction(const Expression& expression);
  Array list(const Expression& expression);
  void check_fits_report(const Name& name, bool known);

  // calls.cc
  Term call(const Expression& expression);
  std::vector<Term> arguments(const Expression& call);
  Term call_function(const Expression& expression, const Function& function);
  Term call_on_tables(const Expression& expression, const TableFunction& function);
  Term call_on_cells(const Expression& expression);
  Term choose(const Expression& expression);
  Term statistic(const Expression& expression);
  Array zeros(const Expression& expression);

  // loops.cc
  bool needs_no_sample(const Footprint& footprint);
  void unroll(const Loop& loop, bool needs_no_sample);
  void keep(const Loop& loop, const Footprint& footprint);
  void make_pass(const Loop& loop, Value counter);

  Workspace& workspace_;
  Builder& builder_;
  Scope& scope_;
  Guards guards_;
  Statistics* statistics_;
  bool needs_no_sample_ = false;  // Inside a loop that is being run now.
};

// The name of a table's cell, such as "price[2,3]", where the table's own may have an index already.
std::string cell_name(std::string_view table, Shape shape, int offset);

}  // namespace mcpi::model
