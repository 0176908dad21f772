// How well a method serves each goal, from a few replicates of it, and which method is best.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "engine/adapt/goals.h"
#include "model/adapt/method.h"

namespace mcpi::adapt {

inline constexpr u32 kTrialReplicates = 16;

struct Trial {
  struct OfGoal {
    double error = kInfinity;  // Infinite if too few samples carry it.
    // The logarithm of all that the goal integrates, without signs, and its error. A missed region lowers it.
    double log_mass = 0;
    double mass_error = kInfinity;
    double blur = 0;  // The share of it that the draws may misplace.
  };

  // The sample goes by replicate.
  Trial(const Goals& goals, const Sample& sample);

  std::vector<OfGoal> by_goal;
  bool is_sound = true;   // Whether a run would have gone on past each sample.
  double efficiency = 0;  // The share of the samples that they are worth to all the goals.
};

struct Candidate {
  model::Method method;
  Trial trial;
  double cost;  // Of a sample in the run.
  bool has_settled;
};

struct Choice {
  std::size_t candidate = 0;
  std::optional<double> gain;
  bool has_settled = true;
  double blur = 0;  // The most of any goal.
};

// The first candidate is the unchanged model.
Choice choose(std::span<const Candidate> candidates);

}  // namespace mcpi::adapt
