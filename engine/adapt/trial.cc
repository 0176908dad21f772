#include "engine/adapt/trial.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/learn/weights.h"
#include "core/moments.h"
#include "core/spread.h"
#include "engine/adapt/focus.h"

namespace mcpi::adapt {
namespace {

constexpr double kFewCarriers = 30;

double mean_of(std::span<const double> terms) {
  return std::accumulate(terms.begin(), terms.end(), 0.0) / static_cast<double>(terms.size());
}

// Of their mean, from the replicates. Terms may be near 1e-200.
double error_of(std::span<const double> terms) {
  const std::size_t points = terms.size() / kTrialReplicates;
  const double unit = unit_of(std::max(-std::ranges::min(terms), std::ranges::max(terms)));
  Spread means;
  for (u32 r = 0; r < kTrialReplicates; ++r) means.add(mean_of(terms.subspan(r * points, points)) / unit);
  constexpr double kRounding = 1e-15;
  return (std::sqrt(means.variance() / kTrialReplicates) + kRounding) * unit;
}

double blur_of(std::span<const double> terms, const Sample& sample) {
  double blurred = 0;
  double all = 0;
  for (std::size_t i = 0; i < terms.size(); ++i) {
    blurred += terms[i] != 0 ? std::abs(terms[i]) * sample.blur(i) : 0;
    all += std::abs(terms[i]);
  }
  return all > 0 ? blurred / all : 0;
}

// The weights are in units of exp(log_unit).
Trial::OfGoal assess_goal(const Goal& goal, const Sample& sample, std::span<const double> weights,
                          double log_unit) {
  const double start = goal.kind == Goal::Kind::kTail ? start_of_tail(goal, sample, weights) : 0;
  std::vector<double> terms(sample.size());
  for (std::size_t i = 0; i < terms.size(); ++i) {
    double value = goal.kind == Goal::Kind::kEvidence ? 1 : sample.value(i, goal.column);
    if (goal.kind == Goal::Kind::kTail) value = goal.side * value >= start ? 1 : 0;
    terms[i] = weights[i] > 0 ? weights[i] * value : 0;
  }
  if (learn::effective_count(goal.kind == Goal::Kind::kBody ? weights : terms) < kFewCarriers) return {};

  const double blur = blur_of(terms, sample);
  const double mean_weight = mean_of(weights);
  if (goal.kind == Goal::Kind::kBody || goal.kind == Goal::Kind::kTail) {
    const double mean = mean_of(terms) / mean_weight;
    for (std::size_t i = 0; i < terms.size(); ++i) terms[i] -= mean * weights[i];
    return {.error = error_of(terms) / mean_weight, .blur = blur};
  }
  const double error = error_of(terms);
  for (double& term : terms) term = std::abs(term);
  const double mass = mean_of(terms);
  return {error / mass, std::log(mass) + log_unit, error_of(terms) / mass, blur};
}

// Whether the other candidate found clearly more of some goal.
bool misses_what(const Trial& own, const Trial& other) {
  constexpr double kErrors = 6;
  return !std::ranges::equal(
      own.by_goal, other.by_goal, [](const Trial::OfGoal& mine, const Trial::OfGoal& theirs) {
        return !(theirs.log_mass - mine.log_mass > kErrors * std::hypot(mine.mass_error, theirs.mass_error));
      });
}

// How many times the least error of any candidate it has, as a root mean square over the goals, so that the
// worst served count the most. A goal that it can't see counts as very badly served.
double excess_error(const Trial& own, std::span<const Candidate> candidates) {
  constexpr double kUnseen = 1e6;
  double squares = 0;
  for (std::size_t k = 0; k < own.by_goal.size(); ++k) {
    double least = kInfinity;
    for (const Candidate& each : candidates) least = std::min(least, each.trial.by_goal[k].error);
    const double error = own.by_goal[k].error;
    squares += std::isinf(least) ? 1 : std::pow(std::isinf(error) ? kUnseen : error / least, 2);
  }
  return std::sqrt(squares / static_cast<double>(own.by_goal.size()));
}

}  // namespace

Trial::Trial(const Goals& goals, const Sample& sample) {
  std::vector<double> weights(sample.size());
  for (std::size_t i = 0; i < sample.size(); ++i) {
    is_sound = is_sound && sample.is_sound(i);
    weights[i] = sample.is_sound(i) ? sample.log_weight(i) + sample.own_log_weight(i) : -kInfinity;
  }
  const double log_unit = std::ranges::max(weights);
  for (double& weight : weights) weight = std::isfinite(log_unit) ? std::exp(weight - log_unit) : 0;
  for (const Goal& goal : goals.all) by_goal.push_back(assess_goal(goal, sample, weights, log_unit));

  const Focus focus(goals, sample);
  if (focus.has_arrived())
    efficiency = learn::effective_count(learn::weights_from(focus.log_weights(sample))) /
                 static_cast<double>(sample.size());
}

// An error falls as the root of the count, or with a quasi-random sampler up to the count itself. So the time
// to reach one is taken to go as a power in between. The unchanged model must be beaten by more than a
// trial's noise.
Choice choose(std::span<const Candidate> candidates) {
  constexpr double kPower = 1.5;
  constexpr double kClearWin = 2;
  const auto is_seen = [](const Trial::OfGoal& goal) { return std::isfinite(goal.error); };
  // A method in doubt serves only where the unchanged model shows nothing at all.
  const double for_doubt = std::ranges::any_of(candidates[0].trial.by_goal, is_seen) ? 1e30 : 1e3;
  const auto is_in_doubt = [&](const Candidate& own) {
    return !own.has_settled || std::ranges::any_of(candidates, [&](const Candidate& other) {
      return misses_what(own.trial, other.trial);
    });
  };
  const auto time_of = [&](const Candidate& own) {
    return std::pow(excess_error(own.trial, candidates), kPower) * own.cost *
           (is_in_doubt(own) ? for_doubt : 1);
  };

  Choice choice;
  double best = time_of(candidates[0]) / kClearWin;
  // A sample that would end the plain run is the user's to see.
  for (std::size_t i = 1; candidates[0].trial.is_sound && i < candidates.size(); ++i) {
    const double time = time_of(candidates[i]);
    if (!candidates[i].trial.is_sound || !(time < best)) continue;
    best = time;
    choice.candidate = i;
  }
  const Candidate& chosen = candidates[choice.candidate];
  choice.has_settled = !is_in_doubt(chosen);
  choice.blur = std::ranges::max(chosen.trial.by_goal, {}, &Trial::OfGoal::blur).blur;
  if (choice.candidate == 0) {
    choice.has_settled = choice.has_settled && std::ranges::all_of(chosen.trial.by_goal, is_seen);
  } else if (std::ranges::all_of(candidates[0].trial.by_goal, is_seen)) {
    choice.gain = excess_error(candidates[0].trial, candidates) / excess_error(chosen.trial, candidates);
  }
  return choice;
}

}  // namespace mcpi::adapt
