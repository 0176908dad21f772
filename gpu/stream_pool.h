// One GPU's streams, each leased for one slice at a time.
#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <mutex>
#include <vector>

#include "engine/backend.h"
#include "engine/task_queue.h"
#include "gpu/handles.h"
#include "gpu/workspace.h"

namespace mcpi::gpu {

// Its buffers are allocated at the start, since freeing device memory stalls every stream.
class StreamPool {
 public:
  using Launch = std::function<void(const Workspace&)>;  // Queues a slice's kernels. It may throw Error.
  using Read = std::function<Tally(const Workspace&)>;   // Copies out what they left. Likewise.

  // A slice that starts early fills the room that the last thread blocks of the one before leave. That suits
  // long thread blocks, and needs reductions that are launched at a higher priority.
  enum class Start : std::uint8_t { kInTurn, kEarly };

  StreamPool(int ordinal, int streams);

  // Leases a stream, of which one must be free. `done` runs on the pool's own thread, after the lease has
  // ended.
  void run(const Launch& launch, Read read, Callback<Tally> done, Start start = Start::kInTurn);

 private:
  using Clock = std::chrono::steady_clock;

  struct Stream {
    StreamHandle handle = make_stream();
    EventHandle finished = make_event();
    DeviceArray<u64> partial_sums = make_device_array<u64>(Workspace::kMaxBlocks);
    DeviceArray<std::byte> scratch = make_device_array<std::byte>(Workspace::kScratchBytes);
    PinnedArray<u64> sums = make_pinned_array<u64>(kMaxSliceReplicates);

    Workspace workspace() const { return {handle.get(), partial_sums.get(), scratch.get(), sums.get()}; }
  };

  Stream& lease();
  void release(Stream& stream);
  std::variant<Tally, Error> await(const Stream& stream, const Read& read, Clock::time_point launched);

  int ordinal_;
  std::vector<Stream> streams_;
  std::mutex mutex_;
  std::vector<Stream*> free_;
  cudaEvent_t newest_ = nullptr;     // Marks the end of the slice that was launched last.
  Clock::time_point last_finished_;  // The waiter's own.
  TaskQueue waiter_{1};
};

}  // namespace mcpi::gpu
