// Merges tiles in an order that depends only on their indices. Host only.
//
// Tiles 2k and 2k + 1 merge first, then pairs of pairs, and so on, as a binary counter carries. A worker can
// merge any aligned block of 2^level tiles on its own, and the total has the same bits however the blocks
// were chosen. Rounding error also grows only with the logarithm of the count.
#pragma once

#include <algorithm>
#include <bit>
#include <utility>
#include <vector>

#include "core/error.h"
#include "core/portable.h"

namespace mcpi {

// The level of the largest aligned block that starts at tile `first` and ends by `end`, which is above it.
constexpr int largest_block_level(u64 first, u64 end) {
  return std::min(std::countr_zero(first), 63 - std::countl_zero(end - first));
}

// Part is Moments, CoMoments, ModelMoments, or anything else with a merge(earlier, later) and an empty
// default.
template <class Part>
class MergeCounter {
 public:
  MergeCounter() = default;

  // Continues from another counter's tiles() and stack().
  MergeCounter(u64 tiles, std::vector<Part> stack) : tiles_(tiles), stack_(std::move(stack)) {
    if (std::cmp_not_equal(stack_.size(), std::popcount(tiles))) {
      fail(Error::Kind::kBadState, "the state has {} partial sums, which can't cover {} tiles", stack_.size(),
           tiles);
    }
  }

  // Takes the next 2^level tiles. A last tile that is not full goes in like any other, so pass it to `total`
  // instead if the count may continue.
  void push(Part block, int level = 0) {
    if (level > std::countr_zero(tiles_)) {
      fail(Error::Kind::kFailed, "a block of 2^{} tiles can't start at tile {}", level, tiles_);
    }
    for (int carries = std::countr_one(tiles_ >> level); carries > 0; --carries) {
      block = merge(std::move(stack_.back()), block);
      stack_.pop_back();
    }
    stack_.push_back(std::move(block));
    tiles_ += u64{1} << level;
  }

  // The same as if `last` were pushed, and then empty tiles filled the count to a power of two.
  Part total(Part last = {}) const {
    Part sum = std::move(last);
    for (auto block = stack_.rbegin(); block != stack_.rend(); ++block) sum = merge(*block, sum);
    return sum;
  }

  u64 tiles() const { return tiles_; }

  // One block for each bit that is set in tiles(), largest first.
  const std::vector<Part>& stack() const { return stack_; }

 private:
  u64 tiles_ = 0;
  std::vector<Part> stack_;
};

}  // namespace mcpi
