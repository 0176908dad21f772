// One device's turns: which job goes next, and for how many samples.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "engine/backend.h"
#include "engine/schedule/owner.h"
#include "engine/schedule/shares.h"

namespace mcpi {

// The device's time is shared equally among owners, and each owner's among its jobs. Not thread-safe.
class DeviceQueue {
 public:
  struct Turn {
    u64 number;
    JobId job;
    std::shared_ptr<Kernel> kernel;
    u64 size;  // The samples that should fill a slice's time.
  };

  explicit DeviceQueue(Device device) : device_(std::move(device)), owners_(device_.slice_time) {}

  const Device& device() const { return device_; }

  void add(JobId job, std::shared_ptr<Kernel> kernel, OwnerId owner = 0);
  void remove(JobId job);

  // Takes a slot for the next job that is `ready`, if there is a slot and such a job.
  std::optional<Turn> start(const std::function<bool(JobId)>& ready);

  // Frees the turn's slot, and charges its job and its owner.
  void finish(const Turn& turn, u64 samples, Seconds time);

  // For a slice that failed, and so has no time of its own. What it paid in advance stays paid.
  void finish(const Turn& turn);

  bool idle() const { return in_flight_.empty(); }

  // Ages the slices in flight, and gives the jobs of those older than `limit`. Time is counted in steps, not
  // read from a clock, so that a process which was suspended does not blame its device.
  std::vector<JobId> age(Seconds step, Seconds limit);

 private:
  struct Member {
    std::shared_ptr<Kernel> kernel;
    OwnerId owner;
    bool slow;
    double recent_samples;
    Seconds recent_time;
  };

  struct Flight {
    JobId job;
    OwnerId owner;
    bool slow;
    Seconds advance;
    Seconds age{};
  };

  std::optional<JobId> next_job(const std::function<bool(JobId)>& ready);
  int& free_slots(bool slow) { return slow ? free_slow_slots_ : free_slots_; }

  Device device_;
  int free_slots_ = device_.slots;
  int free_slow_slots_ = device_.workers;
  std::map<JobId, Member> members_;
  Shares<OwnerId> owners_;
  std::map<OwnerId, Shares<JobId>> jobs_of_;
  u64 turns_ = 0;
  std::map<u64, Flight> in_flight_;  // By turn.
};

}  // namespace mcpi
