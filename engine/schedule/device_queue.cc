#include "engine/schedule/device_queue.h"

#include <algorithm>

namespace mcpi {
namespace {

// The weight that the measured rate keeps when a slice is added to it.
constexpr double kRateMemory = 0.5;

constexpr double kLargestSlice = 0x1p50;

}  // namespace

void DeviceQueue::add(JobId job, std::shared_ptr<Kernel> kernel) {
  const double samples = kernel->nominal_rate() * device_.slice_time.count();
  shares_.emplace(job, Share{std::move(kernel), served_ - device_.slice_time, samples, device_.slice_time});
}

std::optional<DeviceQueue::Turn> DeviceQueue::start(const std::function<bool(JobId)>& ready) {
  if (std::ssize(ages_) >= device_.slots) return std::nullopt;
  auto next = shares_.end();
  for (auto at = shares_.begin(); at != shares_.end(); ++at) {
    if ((next == shares_.end() || at->second.used < next->second.used) && ready(at->first)) next = at;
  }
  if (next == shares_.end()) return std::nullopt;

  Share& share = next->second;
  served_ = std::max(served_, share.used);
  share.used += device_.slice_time;
  ages_.emplace(++turns_, Seconds{});
  const double size = share.recent_samples * (device_.slice_time / share.recent_time);
  return Turn{turns_, next->first, share.kernel,
              std::max(static_cast<u64>(std::clamp(size, 1.0, kLargestSlice)), share.kernel->least_slice())};
}

void DeviceQueue::finish(const Turn& turn, u64 samples, Seconds time) {
  ages_.erase(turn.number);
  const auto found = shares_.find(turn.job);
  if (found == shares_.end()) return;
  Share& share = found->second;
  share.used += time - device_.slice_time;

  // A slice that was cut short measures the cost of a launch, not the rate.
  if (samples < turn.size / 4 && time < device_.slice_time) return;
  share.recent_samples = kRateMemory * share.recent_samples + static_cast<double>(samples);
  share.recent_time = kRateMemory * share.recent_time + time;
}

Seconds DeviceQueue::age(Seconds step) {
  for (auto& [turn, age] : ages_) age += step;
  return idle() ? Seconds{} : ages_.begin()->second;
}

}  // namespace mcpi
