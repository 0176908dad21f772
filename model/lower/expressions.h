// Checks expressions and lowers them to instructions. Operands go from left to right, and so do their draws.
#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "model/ir/builder.h"
#include "model/lower/array.h"
#include "model/lower/footprint.h"
#include "model/lower/scope.h"
#include "model/syntax/tree.h"

namespace mcpi::model {

class Expressions {
 public:
  // With a report, the expressions are its formula: they may take means, which are noted in it, and nothing
  // else that differs between samples.
  Expressions(Builder& builder, Scope& scope, Report* report = nullptr)
      : workspace_(builder.workspace()), builder_(builder), scope_(scope), report_(report) {}

  Value number(const Expression& expression);
  int size(const Expression& expression);  // Of a table.

  bool is_array(const Expression& expression) const;
  Array array(const Expression& expression);  // A copy.
  Array& array_named(const Name& name);
  std::vector<Subscript> subscripts(const Name& array, std::span<const Expression> indices);

  // Such as "price[3]".
  std::string result_name(const Name& name, std::span<const Expression> indices);

  struct Loop {
    Name counter;
    std::span<const Expression> bounds;
    std::function<void(Footprint&)> survey;  // Adds the body.
    std::function<void()> body;
    Value* total = nullptr;  // What the body changes besides variables.
  };

  // A loop that needs no sample is run now, and one that names results is written out. The rest stay loops.
  void lower(const Loop& loop);

 private:
  // expressions.cc
  Value variable(const Name& name);
  Value element(const Expression& expression);
  Value chain(const Expression& expression);
  Value logical(const Expression& expression);
  Value conditional(const Expression& expression);
  Value reduction(const Expression& expression);
  Value constant_number(const Expression& expression, std::string_view what);
  void check_fits_report(const Name& name, bool known);

  // calls.cc
  Value call(const Expression& expression);
  Value mean(const Expression& expression);
  Array list(const Expression& expression);
  Array zeros(const Expression& expression);
  Shape shape_of(const Expression& expression);
  void check_arity(const Expression& call, std::string_view parameters, bool fits);

  // loops.cc
  Value loop_bound(const Expression& expression);
  void unroll(const Loop& loop, Value first, Value last, bool needs_no_sample);
  void keep(const Loop& loop, Value first, Value last, const Footprint& footprint);

  Workspace& workspace_;
  Builder& builder_;
  Scope& scope_;
  Report* report_;
  bool conditional_ = false;      // Inside what `if`, `and` or `or` may discard.
  bool needs_no_sample_ = false;  // Inside a loop that is being run now.
};

}  // namespace mcpi::model
