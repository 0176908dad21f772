// The order of a job's samples. A position is the number of samples that come before it in that order.
#pragma once

#include "core/sampler.h"
#include "core/slice.h"

namespace mcpi {

// A pseudo-random run is one long replicate. A quasi-random run first grows its replicates together, a point
// of each at a time, and has an estimate whenever they hold a power of two. Once they are full it adds one
// whole replicate after another.
class Layout {
 public:
  Layout(Sampler sampler, u32 replicates) : max_points_(info(sampler).max_points), replicates_(replicates) {}

  bool quasi_random() const { return max_points_ != 0; }
  u32 replicates() const { return replicates_; }  // At the start.
  u64 max_points() const { return max_points_; }

  // The position from which whole replicates are added. Zero for a pseudo-random run.
  u64 grown() const { return replicates_ * max_points_; }

  // The nearest counts that have an estimate. Rounding down gives zero if there is none.
  u64 round_up(u64 position) const;
  u64 round_down(u64 position) const;

  // Milestones are the counts at which a tolerance is checked. They grow geometrically, whatever the timing.
  u64 milestone_after(u64 position) const;
  bool is_milestone(u64 position) const { return position > 0 && milestone_after(position - 1) == position; }

  // The slice that starts at `position`, of about `size` samples or fewer. It does not pass `stop`, a later
  // count that has an estimate.
  Slice slice(u64 position, u64 size, u64 stop) const;

 private:
  u64 max_points_;
  u32 replicates_;
};

}  // namespace mcpi
