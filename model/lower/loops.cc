// The part of Expressions that lowers loops, for `sum` and `prod` as for `for`.
#include <algorithm>
#include <set>
#include <utility>

#include "model/ir/rehearsal.h"
#include "model/lower/expressions.h"

namespace mcpi::model {

void Expressions::lower(const Loop& loop) {
  const Value first = loop_bound(loop.bounds[0]);
  const Value last = loop_bound(loop.bounds[1]);
  const bool counted = first.known() && last.known();
  if (counted && (needs_no_sample_ || report_ != nullptr)) {
    unroll(loop, first, last, true);
    return;
  }

  Footprint footprint;
  loop.survey(footprint);
  workspace_.at(loop.bounds[0].where).spend(footprint.size);
  const auto known = [this](const Name& name) {
    const Binding* binding = scope_.find(name);
    return binding == nullptr || binding->known();
  };
  const bool needs_no_sample = !footprint.draws && std::ranges::all_of(footprint.mentioned, known);
  if (counted && (needs_no_sample || footprint.names_results || last.number < first.number)) {
    unroll(loop, first, last, needs_no_sample);
  } else if (footprint.names_results || report_ != nullptr) {
    workspace_.refuse("this loop's bounds must be constants");
  } else {
    keep(loop, first, last, footprint);
  }
}

// The rehearsal checks the bounds that are not known yet.
Value Expressions::loop_bound(const Expression& expression) {
  const Value bound = number(expression);
  workspace_.at(expression.where);
  if (bound.kind == Value::Kind::kBound)
    workspace_.refuse("a loop's bound cannot come from a param or from data; use 'const'");
  if (bound.is_constant()) check_loop_bound(workspace_, bound.number);
  return bound;
}

void Expressions::unroll(const Loop& loop, Value first, Value last, bool needs_no_sample) {
  const bool before = std::exchange(needs_no_sample_, needs_no_sample);
  for (int i = static_cast<int>(first.number); i <= last.number; ++i) {
    const Scope::Pass pass(scope_, loop.counter, constant(i));
    loop.body();
  }
  needs_no_sample_ = before;
}

void Expressions::keep(const Loop& loop, Value first, Value last, const Footprint& footprint) {
  std::vector<Value*> changed;
  if (loop.total != nullptr) changed.push_back(loop.total);
  std::set<int> seen = {loop.counter.id};
  for (const Name& name : footprint.assigned) {
    Binding* binding = scope_.find(name);
    if (binding == nullptr || binding->role != Binding::Role::kVariable || !seen.insert(name.id).second)
      continue;
    workspace_.at(name.where);
    if (binding->array) {
      binding->array->move_to_memory(builder_);
    } else {
      changed.push_back(&binding->value);
    }
  }

  workspace_.at(loop.bounds[0].where);
  std::vector<Builder::Carried> carried;
  for (Value* value : changed) {
    carried.push_back(builder_.carry(*value));
    *value = carried.back().value;
  }
  {
    const Scope::Pass pass(scope_, loop.counter, builder_.open_loop(first, last));
    loop.body();
  }
  for (std::size_t i = 0; i < changed.size(); ++i)
    carried[i].next = std::exchange(*changed[i], carried[i].value);
  builder_.close_loop(carried);
}

}  // namespace mcpi::model
