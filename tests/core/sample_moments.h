// Summarizes values the way a GPU does: accumulators for short runs, merged pairwise.
#pragma once

#include <algorithm>
#include <vector>

#include "core/moments/accumulator.h"
#include "core/moments/merge_counter.h"

namespace mcpi {

inline constexpr u64 kRunSamples = 512;

template <class T = double, class ValueAt>
Moments moments_of(u64 count, ValueAt value_at) {
  MergeCounter<Moments> counter;
  for (u64 first = 0; first < count; first += kRunSamples) {
    Accumulator<T> accumulator;
    for (u64 i = first; i < std::min(first + kRunSamples, count); ++i) accumulator.add(value_at(i), i);
    counter.push(accumulator.moments());
  }
  return counter.total();
}

inline Moments moments_of(const std::vector<double>& values) {
  return moments_of(values.size(), [&](u64 i) { return values[i]; });
}

}  // namespace mcpi
