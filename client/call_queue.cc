#include "client/call_queue.h"

#include <mutex>
#include <thread>

namespace mcpi::client {

bool CallQueue::await() {
  void* tag = nullptr;
  bool ok = false;
  static std::mutex staying_awake;
  if (const std::unique_lock turn(staying_awake, std::try_to_lock); turn) {
    while (Clock::now() < awake_until_) {
      if (queue_.AsyncNext(&tag, &ok, gpr_time_0(GPR_CLOCK_MONOTONIC)) == grpc::CompletionQueue::GOT_EVENT)
        return ok;
      std::this_thread::yield();  // The server may need this core.
    }
  }
  return queue_.Next(&tag, &ok) && ok;
}

}  // namespace mcpi::client
