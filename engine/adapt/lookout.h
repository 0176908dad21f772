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
  // `even` is a sample of the unchanged model, with at least 1,024 points. `watched` gives the start of its
  // rows.
  Lookout(const Focus& focus, const Sample& even, const model::Model& watched);

  // The points toward which the next round should lean.
  std::vector<std::span<const double>> neglected(const Focus& focus, const learn::Stretch& stretch) const;

  const Sample& known() const { return known_; }

 private:
  Sample known_;  // The even sample's highest points, and then the summits that lie above the lonely ones.
};

}  // namespace mcpi::adapt
