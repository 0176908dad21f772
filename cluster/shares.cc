#include "cluster/shares.h"

#include <algorithm>
#include <map>

namespace mcpi::cluster {
namespace {

// Rank 0's own slices stay shorter, for the sake of small jobs. Not by more than this, since their tallies
// pile up behind each remote slice.
constexpr int kLocalSlicesPerRemote = 4;

}  // namespace

std::vector<int> deal_processors(const std::vector<std::vector<int>>& allowed) {
  std::map<int, std::vector<std::size_t>> claims;
  for (std::size_t rank = 0; rank < allowed.size(); ++rank) {
    for (const int processor : allowed[rank]) claims[processor].push_back(rank);
  }
  std::vector<int> threads(allowed.size());
  for (const auto& [processor, ranks] : claims) {
    ++threads[std::ranges::min(ranks, {}, [&](std::size_t rank) { return threads[rank]; })];
  }
  std::ranges::replace(threads, 0, 1);
  return threads;
}

Device in_cluster(Device device, int rank, std::span<const Device> all) {
  int workers = 0;
  for (const Device& other : all) workers += other.kind == device.kind ? other.workers : 0;
  const Seconds remote = std::clamp(workers * kSliceTimePerWorker, kShortestRemoteSlice, kLongestRemoteSlice);

  device.id = fmt::format("rank{}-{}", rank, device.id);
  device.slice_time = std::max(device.slice_time, rank == 0 ? remote / kLocalSlicesPerRemote : remote);
  if (rank != 0) device.slots = std::max(device.slots, 2 * device.workers);  // The next one is there already.

  // A rank that hangs falls silent, and is found by that.
  if (rank != 0 && device.kind == DeviceKind::kCpu) device.may_hang = false;
  return device;
}

}  // namespace mcpi::cluster
