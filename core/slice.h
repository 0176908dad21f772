// A part of a job's index range.
#pragma once

#include "core/portable.h"

namespace mcpi {

// Points `begin` to `end - 1` of each of some consecutive replicates. A pseudo-random sampler has
// replicate 0 alone.
struct Slice {
  u64 begin = 0;
  u64 end = 0;
  u64 first_replicate = 0;
  u32 replicates = 1;

  MCPI_PORTABLE constexpr u64 samples() const { return (end - begin) * replicates; }
  MCPI_PORTABLE constexpr bool holds(u64 point) const { return begin <= point && point < end; }
};

// Backends size their buffers for this many.
inline constexpr u32 kMaxSliceReplicates = 8192;

}  // namespace mcpi
