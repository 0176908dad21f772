// Does rank 0's calls on another rank's devices.
#pragma once

#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <variant>
#include <vector>

#include "cluster/message.h"
#include "cluster/wire.pb.h"
#include "engine/backend.h"
#include "engine/schedule/strand.h"

namespace mcpi::cluster {

class DeviceHost {
 public:
  // `send` takes reports to rank 0, and is called from any thread.
  DeviceHost(Backends backends, std::function<void(Message)> send);
  ~DeviceHost();

  void describe_devices(wire::Hello& hello) const;

  // Takes every order but the setup, one at a time and in order. It does not block.
  void obey(wire::Order order);

 private:
  struct Held {
    std::variant<Problem, Error> problem;
    std::map<u32, std::shared_ptr<Kernel>> kernels;  // By device.
  };

  struct Waiting {
    u64 call;
    std::shared_ptr<Kernel> kernel;
    Slice slice;
  };

  // Rank 0 sends more slices than a backend takes at once, to hide the time that they travel.
  struct Lane {
    int free_slots;
    std::deque<Waiting> waiting;
  };

  // These run on the strand.
  void prepare(const wire::Call& call);
  void enqueue(const wire::Call& call);
  void start_slices(u32 device);
  void run(const Waiting& slice, std::function<void()> then);

  void answer(u64 call, wire::Reply reply) const;
  void answer(u64 call, const Error& error) const;

  const std::function<void(Message)> send_;
  Backends backends_;

  // The strand owns these.
  std::map<u64, Held> problems_;
  std::vector<Lane> lanes_;

  Strand strand_;
};

}  // namespace mcpi::cluster
