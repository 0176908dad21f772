#include "model/lower/guards.h"

#include <algorithm>
#include <cmath>
#include <ranges>

namespace mcpi::model {

Guards::Guard::Guard(Guards& guards, Kind kind, Value condition, bool negated) : guards_(guards) {
  guards.open_.push_back({kind, condition, negated});
}

bool Guards::known(int from_level) const {
  return std::ranges::all_of(open_ | std::views::drop(from_level), &Value::known, &Open::condition);
}

bool Guards::conditional() const {
  return std::ranges::any_of(open_, [](const Open& guard) {
    const Value condition = guard.condition;
    return guard.kind == Kind::kOperand || !condition.known() || (condition.number == 0) != guard.negated;
  });
}

// By choices rather than products, so that a false condition hides a NaN in those inside it.
Value Guards::mask(int from_level) {
  Value all = constant(1);
  for (const Open& guard : open_ | std::views::drop(from_level)) {
    if (guard.condition.is(1) && !guard.negated) continue;
    const Value holds =
        guard.negated ? builder_.apply(Op::kEqual, guard.condition, constant(0)) : guard.condition;
    all = builder_.select(all, holds, constant(0));
  }
  return all;
}

Value Guards::shielded(Value index, int size) {
  const bool in_block =
      std::ranges::any_of(open_, [](const Open& guard) { return guard.kind != Kind::kOperand; });
  return in_block && !builder_.is_surely_index(index, size) ? masked(0, index, constant(1)) : index;
}

Value& Guards::running() {
  return std::ranges::find(open_ | std::views::reverse, Kind::kLoop, &Open::kind)->condition;
}

void Guards::demand(Value condition, std::string_view rule) {
  const Value met = masked(0, condition, constant(1));
  if (met.known() && (met.number == 0 || std::isnan(met.number))) builder_.workspace().refuse("{}", rule);
  health_ = builder_.require(health_, met, rule);
}

// Once a weight is 0 it stays so, even if a later term is undefined there.
void Guards::weigh(Value term) {
  is_weighted_ = true;
  const Value has_weight = builder_.seam(Seam::kSmooth, Op::kLess, constant(kLeastLogWeight), log_weight_);
  log_weight_ =
      masked(0, builder_.select(has_weight, builder_.add(log_weight_, term), log_weight_), log_weight_);
}

}  // namespace mcpi::model
