// How a cluster shares out its processors, and rank 0's attention.
#pragma once

#include <span>
#include <vector>

#include "engine/backend.h"

namespace mcpi::cluster {

// The threads for each rank of a machine, given the processors that each may run on. A processor counts for
// one rank only, but every rank gets a thread.
std::vector<int> deal_processors(const std::vector<std::vector<int>>& allowed);

// Each worker's slices last this long for every worker of its kind in the cluster. So rank 0 is asked for
// about the same number of slices a second, whatever the cluster's size. docs/scaling.md has what one costs.
inline constexpr Seconds kSliceTimePerWorker{0.0002};

// A slice must outlast its successor's way to the rank, and end well within --slice-timeout.
inline constexpr Seconds kShortestRemoteSlice{0.016};
inline constexpr Seconds kLongestRemoteSlice{1};

// How the engine should see a device of `rank`, in a cluster that has these devices in all.
Device in_cluster(Device device, int rank, std::span<const Device> all);

}  // namespace mcpi::cluster
