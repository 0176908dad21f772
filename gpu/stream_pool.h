// One GPU's streams, each leased for one slice at a time.
#pragma once

#include <chrono>
#include <functional>
#include <mutex>
#include <vector>

#include "engine/backend.h"
#include "engine/schedule/task_queue.h"
#include "gpu/handles.h"
#include "gpu/workspace.h"

namespace mcpi::gpu {

// Its buffers are allocated at the start, since freeing device memory stalls every stream.
class StreamPool {
 public:
  using Launch = std::function<void(const Workspace&)>;  // Queues a slice's kernels. It may throw Error.
  using Read = std::function<Tally(const Workspace&)>;   // Copies out what they left. Likewise.

  StreamPool(int ordinal, int streams);

  // Leases a stream, of which one must be free. `done` runs on the pool's own thread, after the lease has
  // ended. The slice's thread blocks fill the room that the last of the slice before leave, so any further
  // kernel in a slice needs a higher priority.
  void run(const Launch& launch, Read read, Callback<Tally> done);

 private:
  using Clock = std::chrono::steady_clock;

  struct Stream {
    StreamHandle handle = make_stream();
    EventHandle finished = make_event();
    DeviceArray<RunningSum> running = make_device_array<RunningSum>(kMaxSliceReplicates);
    PinnedArray<u64> sums = make_pinned_array<u64>(kMaxSliceReplicates);

    Workspace workspace() const { return {handle.get(), running.get(), sums.get()}; }
  };

  Stream& lease();
  void release(Stream& stream);
  std::variant<Tally, Error> await(const Stream& stream, const Read& read, Clock::time_point launched);

  int ordinal_;
  std::vector<Stream> streams_;
  std::mutex mutex_;
  std::vector<Stream*> free_;
  Clock::time_point last_finished_;  // The waiter's own.
  TaskQueue waiter_{1};
};

}  // namespace mcpi::gpu
