// The part of Expressions that lowers loops, for `sum` and `prod` as for `for` and `while`.
#include <algorithm>
#include <optional>
#include <set>
#include <utility>

#include "model/ir/rehearsal.h"
#include "model/lower/expressions.h"

namespace mcpi::model {

// The rehearsal checks the bounds that are not known yet.
Value Expressions::loop_bound(const Expression& expression) {
  const Value bound = number(expression);
  workspace_.at(expression.where);
  if (bound.kind == Value::Kind::kBound)
    workspace_.refuse("a loop's bound cannot come from a param or from data; use 'const'");
  if (bound.is_constant()) check_loop_bound(workspace_, bound.number);
  return bound;
}

void Expressions::lower(const Loop& loop) {
  const bool counted = loop.first.known() && loop.last.known();
  if (counted && (needs_no_sample_ || in_report())) {
    unroll(loop, true);
    return;
  }

  Footprint footprint(scope_);
  loop.survey(footprint);
  workspace_.at(loop.where).spend(footprint.size);
  const bool runs_now = needs_no_sample(footprint);
  const bool names_results = footprint.names_results && !loop.keeps_results;
  if (counted && (runs_now || names_results || loop.last.number < loop.first.number)) {
    unroll(loop, runs_now);
  } else if (names_results || in_report()) {
    workspace_.refuse("this loop's bounds must be constants");
  } else {
    keep(loop, footprint);
  }
}

// Under a condition that needs a sample, so does a change to an outer variable.
bool Expressions::needs_no_sample(const Footprint& footprint) {
  const auto known = [this](const Name& name) {
    const Binding* binding = scope_.find(name);
    return binding == nullptr || binding->known();
  };
  const auto surely_set = [this](const Name& name) {
    const Binding* binding = scope_.find(name);
    return binding == nullptr || guards_.known(binding->level);
  };
  return !footprint.draws && std::ranges::all_of(footprint.mentioned, known) &&
         std::ranges::all_of(footprint.assigned, surely_set);
}

void Expressions::unroll(const Loop& loop, bool needs_no_sample) {
  const bool before = std::exchange(needs_no_sample_, needs_no_sample);
  for (int i = static_cast<int>(loop.first.number); i <= loop.last.number; ++i) {
    // The passes of any other loop own coordinates, whether they are made or not.
    const bool is_left = loop.running != nullptr && loop.running->known() && loop.running->number == 0;
    if (needs_no_sample && is_left && loop.skips_passes) break;
    make_pass(loop, constant(i));
  }
  needs_no_sample_ = before;
}

void Expressions::keep(const Loop& loop, const Footprint& footprint) {
  std::vector<Value*> changed = loop.totals(footprint);
  if (footprint.demands) changed.push_back(&guards_.health());
  if (footprint.weighs) changed.push_back(&guards_.log_weight());
  if (loop.running != nullptr) {
    *loop.running = guards_.masked(0, *loop.running, constant(0));
    changed.push_back(loop.running);
  }
  std::set<int> seen;
  if (loop.counter != nullptr) seen.insert(loop.counter->id);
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

  workspace_.at(loop.where);
  std::vector<Builder::Carried> carried;
  for (Value* value : changed) {
    carried.push_back(builder_.carry(*value));
    *value = carried.back().value;
  }
  const Value counter = builder_.open_loop(loop.first, loop.last);
  if (loop.running != nullptr && loop.skips_passes) builder_.leave_unless(*loop.running);
  make_pass(loop, counter);
  for (std::size_t i = 0; i < changed.size(); ++i)
    carried[i].next = std::exchange(*changed[i], carried[i].value);
  builder_.close_loop(carried);
}

void Expressions::make_pass(const Loop& loop, Value counter) {
  std::optional<Guards::Guard> guard;
  if (loop.running != nullptr) guard.emplace(guards_, Guards::Kind::kLoop, *loop.running);
  const Scope::Inner pass(scope_, "a loop");
  if (loop.counter != nullptr) scope_.define(loop.counter->id, {{counter}, Binding::Role::kCounter});
  loop.body();
  if (loop.running != nullptr) *loop.running = guards_.running();
}

}  // namespace mcpi::model
