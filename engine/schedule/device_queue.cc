#include "engine/schedule/device_queue.h"

#include <algorithm>

namespace mcpi {
namespace {

// The weight that the measured rate keeps when a slice is added to it.
constexpr double kRateMemory = 0.5;

constexpr double kLargestSlice = 0x1p50;

}  // namespace

void DeviceQueue::add(JobId job, std::shared_ptr<Kernel> kernel, OwnerId owner) {
  const double samples = kernel->nominal_rate() * device_.slice_time.count();
  const bool slow = is_slow(*kernel, device_);
  members_.emplace(job, Member{std::move(kernel), owner, slow, samples, device_.slice_time});
  owners_.join(owner);
  jobs_of_.try_emplace(owner, device_.slice_time).first->second.join(job);
}

void DeviceQueue::remove(JobId job) {
  const auto member = members_.extract(job);
  if (!member) return;
  member.mapped().kernel->abandon();
  const OwnerId owner = member.mapped().owner;
  Shares<JobId>& jobs = jobs_of_.at(owner);
  jobs.forget(job);
  if (!jobs.empty()) return;
  jobs_of_.erase(owner);
  owners_.leave(owner);
}

std::optional<DeviceQueue::Turn> DeviceQueue::start(const std::function<bool(JobId)>& ready) {
  const std::optional<JobId> job = next_job(ready);
  if (!job) return std::nullopt;
  const Member& member = members_.at(*job);
  // A slow job does not pass one that waits for a slot, or it would get more than its share.
  if (free_slots(member.slow) == 0) return std::nullopt;
  --free_slots(member.slow);

  const double rate = member.recent_samples / member.recent_time.count();
  const u64 least = member.kernel->least_slice();
  const double fitting = std::clamp(rate * device_.slice_time.count(), 1.0, kLargestSlice);
  const Seconds advance = member.slow ? Seconds(static_cast<double>(least) / rate) : device_.slice_time;
  owners_.begin_turn(member.owner, advance);
  jobs_of_.at(member.owner).begin_turn(*job, advance);
  in_flight_.emplace(++turns_, Flight{*job, member.owner, member.slow, advance});
  return Turn{turns_, *job, member.kernel, std::max(static_cast<u64>(fitting), least)};
}

std::optional<JobId> DeviceQueue::next_job(const std::function<bool(JobId)>& ready) {
  const auto may_go = [&](JobId job) {
    return (free_slow_slots_ > 0 || !members_.at(job).slow) && ready(job);
  };
  const auto job_of = [&](OwnerId owner) { return jobs_of_.at(owner).next(may_go); };
  const std::optional<OwnerId> owner = owners_.next([&](OwnerId each) { return job_of(each).has_value(); });
  return owner ? job_of(*owner) : std::nullopt;
}

void DeviceQueue::finish(const Turn& turn) { ++free_slots(in_flight_.extract(turn.number).mapped().slow); }

void DeviceQueue::finish(const Turn& turn, u64 samples, Seconds time) {
  const Flight flight = in_flight_.at(turn.number);
  finish(turn);
  owners_.end_turn(flight.owner, time - flight.advance);
  const auto found = members_.find(turn.job);
  if (found == members_.end()) return;
  jobs_of_.at(flight.owner).end_turn(turn.job, time - flight.advance);

  // A slice that was cut short measures the cost of a launch, not the rate.
  if (samples < turn.size / 4 && time < device_.slice_time) return;
  Member& member = found->second;
  member.recent_samples = kRateMemory * member.recent_samples + static_cast<double>(samples);
  member.recent_time = kRateMemory * member.recent_time + time;
}

std::vector<JobId> DeviceQueue::age(Seconds step, Seconds limit) {
  std::vector<JobId> overdue;
  for (auto& [turn, flight] : in_flight_) {
    flight.age += step;
    if (flight.age > limit) overdue.push_back(flight.job);
  }
  return overdue;
}

}  // namespace mcpi
