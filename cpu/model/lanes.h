// Which of a batch's samples lies in which lane.
#pragma once

#include <ranges>
#include <span>
#include <utility>

#include "core/portable.h"

namespace mcpi::cpu {

// A batch's size is a power of two in this range.
inline constexpr int kMinBatch = 16;
inline constexpr int kMaxBatch = 1024;

// The lanes that are at work, which are a batch's first. They are all of it, except in a loop that some of
// its samples have left.
struct Lanes {
  int count = 0;                 // A multiple of kMinBatch.
  const u32* samples = nullptr;  // By lane, from the batch's first. It has kMaxBatch, aligned to 64 bytes.
  bool in_order = true;          // Whether samples[lane] is the lane itself.
};

// Two lanes that trade samples.
struct LaneSwap {
  int front;
  int back;
};

template <class T, std::ranges::range Swaps>
void swap_lanes(T* row, const Swaps& swaps) {
  for (const auto [front, back] : swaps) std::swap(row[front], row[back]);
}

}  // namespace mcpi::cpu
