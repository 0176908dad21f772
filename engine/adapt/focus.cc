#include "engine/adapt/focus.h"

#include <algorithm>
#include <cmath>

#include "core/learn/weights.h"

namespace mcpi::adapt {
namespace {

constexpr std::size_t kArrivedAtOneIn = 32;
constexpr std::size_t kLeadersAreOneIn = 10;

double height(const Goal& goal, const Sample& sample, std::size_t i) {
  return goal.kind == Goal::Kind::kTail ? goal.side * sample.value(i, goal.column)
                                        : sample.margin(i, goal.column);
}

// With the model's own.
std::vector<double> full_log_weights(const Sample& sample) {
  std::vector<double> all(sample.size());
  for (std::size_t i = 0; i < all.size(); ++i)
    all[i] = sample.is_sound(i) ? sample.log_weight(i) + sample.own_log_weight(i) : -kInfinity;
  return all;
}

// Where many samples share a height, the level passes them if it can. Nothing if all do.
std::optional<double> level_of_leaders(const Goal& goal, const Sample& sample) {
  std::vector<double> heights;
  for (std::size_t i = 0; i < sample.size(); ++i) {
    if (sample.is_sound(i) && !std::isnan(height(goal, sample, i)))
      heights.push_back(height(goal, sample, i));
  }
  if (heights.empty() || std::ranges::min(heights) == std::ranges::max(heights)) return std::nullopt;
  const auto leader = heights.end() - 1 - static_cast<std::ptrdiff_t>(heights.size() / kLeadersAreOneIn);
  std::ranges::nth_element(heights, leader);
  const double level = *leader;
  const auto above = std::ranges::count_if(heights, [level](double each) { return each > level; });
  return above >= 16 || level == std::ranges::min(heights) ? std::nextafter(level, kInfinity) : level;
}

}  // namespace

Focus::Aim Focus::aim_for(const Goal& goal, const Sample& sample) {
  Aim aim{goal};
  if (goal.kind == Goal::Kind::kTail)
    aim.level = start_of_tail(goal, sample, learn::weights_from(full_log_weights(sample)));
  if (goal.kind != Goal::Kind::kTail && goal.kind != Goal::Kind::kIntegral) return aim;

  std::size_t hits = 0;
  bool has_margin = false;  // Without one, a value of 0 has only underflowed.
  for (std::size_t i = 0; i < sample.size(); ++i) {
    hits += need(aim, sample, i) > 0 ? 1 : 0;
    has_margin = has_margin || height(goal, sample, i) != height(goal, sample, 0);
  }
  aim.has_edge = has_margin && hits < sample.size() - sample.size() / 8;
  if (hits >= sample.size() / kArrivedAtOneIn) return aim;
  if (const std::optional<double> level = level_of_leaders(goal, sample)) {
    aim.level = level;
    aim.has_arrived = false;
  }
  return aim;
}

Focus::Focus(const Goals& goals, const Sample& sample) {
  const std::vector<double> log_weights = full_log_weights(sample);
  const double largest = std::ranges::max(log_weights);
  std::vector<double> weights(sample.size());
  std::ranges::transform(log_weights, weights.begin(), [&](double each) { return std::exp(each - largest); });
  const auto total_for = [&](const Aim& aim) {
    double total = 0;
    for (std::size_t i = 0; i < sample.size(); ++i)
      total += weights[i] > 0 ? weights[i] * need(aim, sample, i) : 0;
    return total / static_cast<double>(sample.size());
  };

  bool has_body = false;
  for (const Goal& goal : goals.all) {
    const bool is_body = goal.kind == Goal::Kind::kBody || goal.kind == Goal::Kind::kEvidence;
    if (is_body && std::exchange(has_body, true)) continue;
    Aim aim = aim_for(goal, sample);
    aim.log_total = std::log(total_for(aim)) + largest;
    if (std::isfinite(aim.log_total)) aims_.push_back(aim);
  }
}

double Focus::need(const Aim& aim, const Sample& sample, std::size_t i) {
  if (aim.level) return height(aim.goal, sample, i) >= *aim.level ? 1 : 0;
  return aim.goal.kind == Goal::Kind::kIntegral ? std::abs(sample.value(i, aim.goal.column)) : 1;
}

bool Focus::has_arrived() const { return !aims_.empty() && std::ranges::all_of(aims_, &Aim::has_arrived); }
bool Focus::has_event() const { return std::ranges::any_of(aims_, &Aim::has_edge); }

// Each goal gets an equal share. Their totals may differ by hundreds of powers of ten.
std::vector<double> Focus::log_needs(const Sample& sample) const {
  std::vector<double> all(sample.size(), -kInfinity);
  if (aims_.empty()) return all;
  const double least = std::ranges::min(aims_, {}, &Aim::log_total).log_total;
  std::vector<double> scales;
  scales.reserve(aims_.size());
  for (const Aim& aim : aims_)
    scales.push_back(std::exp(least - aim.log_total) / static_cast<double>(aims_.size()));
  for (std::size_t i = 0; i < sample.size(); ++i) {
    if (!sample.is_sound(i)) continue;
    double sum = 0;
    for (std::size_t k = 0; k < aims_.size(); ++k) sum += scales[k] * need(aims_[k], sample, i);
    all[i] = std::log(sum) - least + sample.own_log_weight(i);
  }
  return all;
}

std::vector<double> Focus::log_weights(const Sample& sample) const {
  std::vector<double> all = log_needs(sample);
  for (std::size_t i = 0; i < all.size(); ++i) all[i] += sample.is_sound(i) ? sample.log_weight(i) : 0;
  return all;
}

}  // namespace mcpi::adapt
