// One device's turns: which job goes next, and for how many samples.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>

#include "engine/backend.h"

namespace mcpi {

using JobId = u64;

// The job that has had the least device time goes next. A new job starts one slice behind the last one
// served, so it goes first but cannot claim the time before it came. Not thread-safe.
class DeviceQueue {
 public:
  struct Turn {
    u64 number;
    JobId job;
    std::shared_ptr<Kernel> kernel;
    u64 size;  // The samples that should fill a slice's time.
  };

  explicit DeviceQueue(Device device) : device_(std::move(device)) {}

  const Device& device() const { return device_; }

  void add(JobId job, std::shared_ptr<Kernel> kernel);
  void remove(JobId job) { shares_.erase(job); }

  // Takes a slot for the next job that is `ready`, if there is a slot and such a job.
  std::optional<Turn> start(const std::function<bool(JobId)>& ready);

  // Frees the turn's slot, and charges its job.
  void finish(const Turn& turn, u64 samples, Seconds time);

  bool idle() const { return ages_.empty(); }

  // Ages the slices in flight, and gives the age of the oldest. Time is counted in steps, not read from a
  // clock, so that a process which was suspended does not blame its device.
  Seconds age(Seconds step);

 private:
  struct Share {
    std::shared_ptr<Kernel> kernel;
    Seconds used;  // A slice in flight counts as `slice_time` until it finishes.
    double recent_samples;
    Seconds recent_time;
  };

  Device device_;
  std::map<JobId, Share> shares_;
  Seconds served_{};  // The most that any job had used when its turn came.
  u64 turns_ = 0;
  std::map<u64, Seconds> ages_;  // Of the slices in flight, by turn.
};

}  // namespace mcpi
