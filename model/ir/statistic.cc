#include "model/ir/statistic.h"

#include <algorithm>

namespace mcpi::model {

std::vector<int> Gathering::columns_of(const Statistic& statistic) const {
  using enum Statistic::Kind;
  const auto [x, y] = std::minmax(statistic.x, statistic.y);
  const auto first_power = [this](int result) { return weight < 0 ? result : centred.at(result).column; };
  std::vector<int> columns;
  switch (statistic.kind) {
    case kMean: columns = {first_power(x)}; break;
    case kCovariance:
    case kDeviation: columns = {products.at({x, y}), first_power(x), first_power(y)}; break;
    case kCorrelation:
      columns = {products.at({x, x}), products.at({y, y}), products.at({x, y}), first_power(x),
                 first_power(y)};
      break;
    case kShortfall: columns = {quantiles.at({x, statistic.share}).excess}; break;
    case kLogEvidence: break;
    case kColumn: return {x};
    case kQuantile:
    case kBin: return {};
  }
  if (weight >= 0) columns.push_back(weight);
  return columns;
}

}  // namespace mcpi::model
