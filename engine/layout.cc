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
  const u64 points = std::bit_floor(position / replicates_);
  return points < first_points() ? 0 : points * replicates_;
}

u64 Layout::milestone_after(u64 position) const {
  if (!quasi_random()) return grid_after(position, 16);
  return position < grown() ? round_up(position + 1) : grid_after(position, max_points_);
}

Slice Layout::slice(u64 position, u64 size, u64 stop) const {
  if (tiling_) return tiled_slice(*tiling_, position, size, stop);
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

Slice Layout::tiled_slice(const Tiling& tiling, u64 position, u64 size, u64 stop) const {
  const Turn turn = turn_at(position);
  const u64 begin = turn.point / tiling.tile * tiling.tile;
  const u64 end = aligned_end(begin, std::max(size, tiling.tile));
  if (!quasi_random()) {
    const u64 whole = stop / tiling.tile * tiling.tile;
    return {begin, begin < whole ? std::min(end, whole) : stop};
  }
  if (turn.point != turn.from || end < turn.to) return {begin, std::min(end, turn.to), turn.replicate, 1};

  // A replicate has tables to set up, so even a short one counts as a tile.
  const u64 fitting = std::max<u64>(size / std::max(turn.to - begin, tiling.tile), 1);
  const u64 left = position < grown() ? replicates_ - turn.replicate : (stop - position) / max_points_;
  return {begin, turn.to, turn.replicate, low_word(std::min({fitting, left, u64{tiling.slice_replicates}}))};
}

u64 Layout::after(u64 position, const Slice& slice) const {
  return position + (slice.end - (tiling_ ? turn_at(position).point : slice.begin)) * slice.replicates;
}

Layout::Turn Layout::turn_at(u64 position) const {
  if (!quasi_random()) return {0, 0, position, ~u64{0}};
  if (position >= grown()) return {position / max_points_, 0, position % max_points_, max_points_};
  const u64 from = round_down(position) / replicates_;
  const u64 length = std::max(from, first_points());
  const u64 offset = position - from * replicates_;
  return {offset / length, from, from + offset % length, from + length};
}

}  // namespace mcpi
