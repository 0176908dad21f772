// Rank 0's end of the calls to other ranks' devices.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "cluster/message.h"
#include "cluster/wire.pb.h"
#include "engine/backend.h"

namespace mcpi::cluster {

struct DeviceAddress {
  int rank;
  int device;  // Among that rank's.

  bool operator==(const DeviceAddress&) const = default;
};

// Thread-safe. It must outlive the problems that it shares.
class Caller {
 public:
  using Send = std::function<void(int rank, Message)>;
  using OnReply = std::function<void(const wire::Reply&)>;

  // A problem that some ranks hold. They are told to drop it when the last pointer to this goes.
  struct SharedProblem;

  explicit Caller(Send send) : send_(std::move(send)) {}

  // Sends the problem, unless the rank has it. The engine prepares a job on all devices before the next job,
  // so a problem is encoded once.
  std::shared_ptr<SharedProblem> share(const Problem& problem, int rank);

  // Runs the slice, or prepares the problem if `slice` is null.
  void call(DeviceAddress to, const SharedProblem& problem, const Slice* slice, OnReply on_reply);

  void receive(const wire::Reply& reply);

  // Answers the rank's calls with kUnavailable, now and from now on.
  void lose(int rank, const std::string& cause);

  // Drops the device's calls. When this returns, none of their callbacks is running.
  void forget(DeviceAddress device);

  u64 slices() const;  // How many it has sent.

 private:
  struct Waiting {
    DeviceAddress to;
    OnReply on_reply;
  };

  std::vector<Waiting> take_calls(const std::function<bool(DeviceAddress)>& wanted);
  void release(const SharedProblem& problem) const;

  const Send send_;

  std::mutex replying_;  // Held through callbacks, which may call again. Taken before `mutex_`.
  mutable std::mutex mutex_;
  u64 last_id_ = 0;
  u64 slices_ = 0;
  std::map<u64, Waiting> waiting_;
  std::map<int, wire::Reply> lost_;
  std::weak_ptr<SharedProblem> newest_;
};

}  // namespace mcpi::cluster
