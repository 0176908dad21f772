// The order of a job's samples. A position is the number of samples that come before it in that order.
#pragma once

#include <optional>

#include "core/sampler.h"
#include "core/slice.h"

namespace mcpi {

// How a model's slices are cut.
struct Tiling {
  u64 tile;          // A slice is whole tiles, or else one unfinished tile, which a later one repeats.
  u64 first_points;  // In each replicate at the first estimate: a power of two, and at most a tile or else
                     // all.
  u32 slice_replicates;  // The most in one slice.
};

// A pseudo-random run is one long replicate. A quasi-random run first grows its replicates together, and has
// an estimate whenever they hold a power of two. Once they are full it adds one whole replicate after
// another.
//
// Pi's replicates grow a point of each at a time. A model's take turns to double, so that a slice can be
// short however many there are, and only one of them has partial sums to save.
class Layout {
 public:
  // A replicate's turn takes it from `from` points to `to`, and has reached `point`.
  struct Turn {
    u64 replicate;
    u64 from;
    u64 point;
    u64 to;
  };

  Layout(Sampler sampler, u32 replicates, std::optional<Tiling> tiling = {})
      : max_points_(info(sampler).max_points), replicates_(replicates), tiling_(tiling) {}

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

  // The position at the end of a slice that starts at `position`.
  u64 after(u64 position, const Slice& slice) const;

  // For a model.
  Turn turn_at(u64 position) const;

 private:
  u64 first_points() const { return tiling_ ? tiling_->first_points : 1; }
  Slice tiled_slice(const Tiling& tiling, u64 position, u64 size, u64 stop) const;

  u64 max_points_;
  u32 replicates_;
  std::optional<Tiling> tiling_;
};

}  // namespace mcpi
