#include "model/derive/columns.h"

#include <algorithm>

namespace mcpi::model {

std::optional<Column> Columns::derivative(int result, std::vector<int> params, bool is_coarse) const {
  const Dependence& own = dependences_[result];
  std::ranges::sort(params);
  Column column{result};
  for (const int param : params) {
    if ((own.matters() & bit_of(param)) == 0) return std::nullopt;
    ((own.jumps & bit_of(param)) != 0 ? column.across : column.along).push_back(param);
  }
  // The slope in one param jumps at a kink that it moves, which matters if the other moves a kink too.
  const auto bends = [&](int param) { return (own.bends & bit_of(param)) != 0; };
  if (column.along.size() == 2 && std::ranges::all_of(column.along, bends)) {
    column.across = {column.along.back()};
    column.along.pop_back();
  }
  column.is_coarse = is_coarse && !column.across.empty();
  return column;
}

bool Columns::may_jump(const Column& column) const {
  const auto bends = [&](int param) { return (dependences_[column.result].bends & bit_of(param)) != 0; };
  return !column.across.empty() || std::ranges::any_of(column.along, bends);
}

bool Columns::has_stairs(const Column& column) const {
  return std::ranges::any_of(
      column.across, [&](int param) { return (dependences_[column.result].stairs & bit_of(param)) != 0; });
}

int Columns::place_of(const Column& column) {
  if (column.result != kZero && column.result < kept_ && column == Column{column.result})
    return column.result;
  const auto [entry, added] = places_.try_emplace(column, kept_ + static_cast<int>(wanted_.size()));
  if (added) wanted_.push_back(column);
  return entry->second;
}

}  // namespace mcpi::model
