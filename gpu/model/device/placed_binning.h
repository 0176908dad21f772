// A binning as a kernel has it.
#pragma once

#include "core/bins/binning.h"

namespace mcpi::gpu {

// Most samples of a binning without weights are counted in shared memory: all of a histogram's, and those in
// a quantile's outermost and middle bins.
struct PlacedBinning : Binning {
  int first_counter = -1;  // If it has a place there.

  MCPI_PORTABLE constexpr u32 counters() const { return is_even() ? bins : 3; }
  MCPI_PORTABLE constexpr u32 bin_of_counter(u32 counter) const {
    return is_even() ? counter : counter * (bins / 2);
  }
};

}  // namespace mcpi::gpu
