#include "engine/adapt/goals.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>
#include <tuple>

#include "model/passes/passes.h"

namespace mcpi::adapt {
namespace {

using model::Statistic;

// More would slow the pilot, and neighbours in a long table want much the same.
constexpr std::size_t kMostGoals = 24;

// A nearer quantile has samples enough around it.
constexpr double kFarShare = 0.1;

using Wish = std::tuple<Goal::Kind, int, double>;  // Of a result, with a quantile's share.

std::set<Wish> wishes_of(const model::Program& program) {
  const bool integrates = program.log_weight < 0 && (program.is_integral || takes_only_means(program));
  const Goal::Kind usual = integrates ? Goal::Kind::kIntegral : Goal::Kind::kBody;
  std::set<Wish> wishes;
  for (int i = 0; i < std::ssize(program.results); ++i) {
    if (program.results[i].shown) wishes.emplace(usual, i, 0);
  }
  for (const model::Report& report : program.reports) {
    for (const Statistic& each : report.statistics) {
      if (each.share > 0 && std::min(each.share, 1 - each.share) < kFarShare) {
        wishes.emplace(Goal::Kind::kTail, each.x, each.share);
      } else if (each.kind == Statistic::Kind::kBin && integrates) {
        wishes.emplace(usual, program.histograms[each.histogram].integrand, 0);
      } else {
        wishes.insert({{usual, each.x, 0}, {usual, each.y, 0}});
      }
    }
  }
  std::erase_if(wishes, [&](const Wish& wish) { return program.results[std::get<int>(wish)].constant; });
  return wishes;
}

}  // namespace

Goals::Goals(const model::Program& program) {
  const auto column_of = [this](int result) {
    if (std::ranges::count(results, result) == 0) results.push_back(result);
    return static_cast<int>(std::ranges::find(results, result) - results.begin());
  };
  if (program.log_weight >= 0) {
    log_weight = column_of(program.log_weight);
    all.push_back({Goal::Kind::kEvidence, log_weight});
  }
  const std::set<Wish> distinct = wishes_of(program);
  const std::vector<Wish> wishes(distinct.begin(), distinct.end());
  const std::size_t count = std::min(wishes.size(), kMostGoals);
  for (std::size_t i = 0; i < count; ++i) {
    const auto [kind, result, share] = wishes[i * (wishes.size() - 1) / std::max<std::size_t>(count - 1, 1)];
    all.push_back({kind, column_of(result), std::min(share, 1 - share), share > 0.5 ? 1.0 : -1.0});
  }
}

bool Sample::is_sound(std::size_t i) const {
  for (int column = 0; std::cmp_less(column, columns_); ++column) {
    const double each = value(i, column);
    const bool is_weightless = column == own_log_weight_ && each < 0;
    if (!std::isfinite(each) && !is_weightless) return false;
  }
  return log_weight(i) < kInfinity;
}

double start_of_tail(const Goal& goal, const Sample& sample, std::span<const double> weights) {
  std::vector<std::pair<double, double>> outward;
  for (std::size_t i = 0; i < sample.size(); ++i) {
    if (weights[i] > 0) outward.emplace_back(goal.side * sample.value(i, goal.column), weights[i]);
  }
  double left = goal.beyond * std::accumulate(weights.begin(), weights.end(), 0.0);
  std::ranges::make_heap(outward);
  for (; outward.size() > 1 && (left -= outward.front().second) > 0; outward.pop_back())
    std::ranges::pop_heap(outward);
  return outward.empty() ? kInfinity : outward.front().first;
}

}  // namespace mcpi::adapt
