#include "engine/layout.h"

#include <algorithm>
#include <bit>

namespace mcpi {
namespace {

u64 multiple_after(u64 value, u64 step) { return (value / step + 1) * step; }

// Eight steps to each doubling, so a run passes its tolerance by at most an eighth of its count.
u64 grid_after(u64 value, u64 least_step) {
  return multiple_after(value, std::max(least_step, std::bit_floor(value) / 8));
}

// Slices end on multiples of a power of two, so that kernels rarely meet a ragged tile.
u64 aligned_end(u64 begin, u64 size) { return multiple_after(begin, std::bit_floor(std::max<u64>(size, 1))); }

}  // namespace

u64 Layout::round_up(u64 position) const {
  if (!quasi_random()) return position;
  if (position > grown()) return divide_up(position, max_points_) * max_points_;
  return std::bit_ceil(divide_up(position, replicates_)) * replicates_;
}

u64 Layout::round_down(u64 position) const {
  if (!quasi_random()) return position;
  if (position > grown()) return position / max_points_ * max_points_;
  return std::bit_floor(position / replicates_) * replicates_;
}

u64 Layout::milestone_after(u64 position) const {
  if (!quasi_random()) return grid_after(position, 16);
  return position < grown() ? round_up(position + 1) : grid_after(position, max_points_);
}

Slice Layout::slice(u64 position, u64 size, u64 stop) const {
  if (!quasi_random()) return {position, std::min(aligned_end(position, size), stop)};

  if (position < grown()) {
    const u64 begin = position / replicates_;
    const u64 end = std::min({aligned_end(begin, size / replicates_), stop / replicates_, max_points_});
    return {begin, end, 0, replicates_};
  }

  const u64 replicate = position / max_points_;
  const u64 begin = position % max_points_;
  if (begin != 0 || size < max_points_) {
    return {begin, std::min(aligned_end(begin, size), max_points_), replicate, 1};
  }
  const u64 whole = std::min(size, stop - position) / max_points_;
  return {0, max_points_, replicate, low_word(std::min<u64>(whole, kMaxSliceReplicates))};
}

}  // namespace mcpi
