// Where the next samples should go, for all goals together, as one sample of a pilot shows it.
#pragma once

#include <optional>
#include <vector>

#include "engine/adapt/goals.h"

namespace mcpi::adapt {

// A goal that too few samples reach is led toward, a level at a time: by its margin, or for a tail by its
// value. That is the cross-entropy method (Rubinstein, 1997).
class Focus {
 public:
  // The goals must outlive it.
  Focus(const Goals& goals, const Sample& sample);

  bool has_arrived() const;  // Whether no goal is still being led toward.
  bool has_event() const;    // Whether any goal has an edge, beyond which alone it lies.

  // By sample, of this or another stage: the logarithm of the wanted density over the model's own.
  std::vector<double> log_needs(const Sample& sample) const;

  // The same over the density from which the sample was drawn.
  std::vector<double> log_weights(const Sample& sample) const;

 private:
  struct Aim {
    Goal goal;
    std::optional<double> level;  // Only samples at or beyond it count.
    bool has_arrived = true;
    bool has_edge = false;
    double log_total = 0;
  };

  static Aim aim_for(const Goal& goal, const Sample& sample);
  static double need(const Aim& aim, const Sample& sample, std::size_t i);

  std::vector<Aim> aims_;
};

}  // namespace mcpi::adapt
