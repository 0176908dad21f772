#include "client/ranking.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

namespace mcpi::client {

std::vector<Ranking> rankings_of(const v1::EstimateResponse& run) {
  std::vector<Ranking> rankings;
  for (const v1::Sensitivity& each : run.sensitivities()) {
    // A sweep's replies may come from a file.
    if (std::cmp_greater_equal(std::max(each.first(), each.total()), run.results_size())) continue;
    if (rankings.empty() || rankings.back().of != each.of()) rankings.push_back({each.of()});
    rankings.back().inputs.push_back(
        {each.input(), static_cast<int>(each.first()), static_cast<int>(each.total())});
  }
  // Ties keep the order of the reply.
  const auto rank_of = [&](const Ranking::Input& input) {
    const double total = run.results(input.total).value();
    return std::pair(std::isnan(total) ? std::numeric_limits<double>::infinity() : -total, input.total);
  };
  for (Ranking& ranking : rankings) std::ranges::sort(ranking.inputs, {}, rank_of);
  return rankings;
}

ResultNames names_beside_rankings(const v1::EstimateResponse& run) {
  ResultNames names = result_names(run);
  for (const Ranking& ranking : rankings_of(run)) {
    for (const Ranking::Input& input : ranking.inputs) names[input.first] = names[input.total] = "";
  }
  return names;
}

}  // namespace mcpi::client
