// Watches for what a stretch has lost. A stretch all but abandons a region that lies off its peak on every
// axis, so unlike a shift, it would never meet that region again.
#pragma once

#include <span>
#include <vector>

#include "core/learn/stretch.h"
#include "engine/adapt/focus.h"

namespace mcpi::adapt {

// A point whose weight would be this many times the usual is one that a method neglects.
inline constexpr double kHugeWeight = 1000;

class Lookout {
 public:
  // `even` is a sample of the unchanged model, with at least 1,024 points.
  Lookout(const Focus& focus, const Sample& even);

  // The points toward which the next round should lean, after the latest. They last until the next call.
  std::vector<std::span<const double>> neglected(const Focus& focus, const Sample& latest,
                                                 const learn::Stretch& stretch);

  const Sample& known() const { return known_; }

 private:
  // A point that stands above all near it may be on the far flank of another peak, however low it is. So it
  // is followed uphill for as long as rounds find higher points within its reach.
  struct Scout {
    std::size_t point;
    double reach;  // A squared distance.
    int patience;
  };

  void climb(const Focus& focus, const Sample& latest, std::vector<double>& log_needs);

  Sample known_;  // The even sample's highest points, and then each point that a scout has reached.
  std::vector<Scout> scouts_;
};

}  // namespace mcpi::adapt
