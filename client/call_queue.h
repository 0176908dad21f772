// Waits for the steps of one streaming call.
#pragma once

#include <grpcpp/completion_queue.h>

#include <chrono>

namespace mcpi::client {

// Waking from sleep takes a thread about 0.2 ms, which is much of a short call. So for a call's first moments
// it stays awake, unless another of the process's threads is doing so. One step may be pending at a time.
class CallQueue {
 public:
  grpc::CompletionQueue* get() { return &queue_; }

  // Whether the pending step succeeded.
  bool await();

 private:
  using Clock = std::chrono::steady_clock;
  static constexpr std::chrono::milliseconds kAwake{2};

  grpc::CompletionQueue queue_;
  Clock::time_point awake_until_ = Clock::now() + kAwake;
};

}  // namespace mcpi::client
