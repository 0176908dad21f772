// A binning as a kernel has it.
#pragma once

#include "core/bins/binning.h"

namespace mcpi::gpu {

// Most samples are counted in shared memory: all of a histogram's, and without weights, those in a quantile's
// outermost and middle bins. A weighted histogram's counters go by word and then by bin, so that lanes which
// add to the same word of different bins use different banks.
struct PlacedBinning : Binning {
  int first_counter = -1;  // If it has a place there.

  MCPI_PORTABLE constexpr u32 counters() const { return is_even() ? sum_of(bins) - first_sum : 3; }

  MCPI_PORTABLE constexpr u32 sum_of_counter(u32 counter) const {
    return is_even() ? sum_of(counter % bins) + counter / bins : sum_of(counter * (bins / 2));
  }

  // Of a weighted histogram.
  MCPI_PORTABLE constexpr u32 counter_of_sum(u32 sum) const {
    return (sum - first_sum) % kWeightedWords * bins + (sum - first_sum) / kWeightedWords;
  }
};

}  // namespace mcpi::gpu
