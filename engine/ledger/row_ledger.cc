#include "engine/ledger/row_ledger.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace mcpi {

void RowLedger::add(const Slice& slice, const Tally& tally) {
  require_of_tally(tally.rows.size() == slice.samples() * results_);
  const auto culprit = std::ranges::find_if(tally.rows, [&](const double& value) {
    return !std::isfinite(value) &&
           (value != -kInfinity || std::cmp_not_equal((&value - tally.rows.data()) % results_, log_weight_));
  });
  if (culprit != tally.rows.end()) {
    const u64 index = culprit - tally.rows.begin();
    const u64 sample = index / results_;
    const u64 points = slice.end - slice.begin;
    not_finite_ = {slice.first_replicate + sample / points, slice.begin + sample % points,
                   static_cast<int>(index % results_)};
    return;
  }
  values_.insert(values_.end(), tally.rows.begin(), tally.rows.end());
  position_ += slice.samples();
}

std::vector<double> RowLedger::read(u64 most) {
  const auto end = values_.begin() + static_cast<std::ptrdiff_t>(std::min(most, unread()) * results_);
  std::vector<double> taken(values_.begin(), end);
  values_.erase(values_.begin(), end);
  return taken;
}

}  // namespace mcpi
