#include "server/owner_metrics.h"

namespace mcpi::server {

void OwnerMetrics::add_names(const std::vector<std::string>& names) {
  constexpr std::size_t kMostNames = 100;
  const std::lock_guard lock(mutex_);
  for (const std::string& name : names) {
    if (name.empty() || counts_.contains(name)) continue;
    counts_.try_emplace(counts_.size() <= kMostNames ? name : kOthers);
  }
}

std::string OwnerMetrics::label(const Owner& owner) const {
  if (owner.name.empty()) return kUnnamed;
  return counts_.contains(owner.name) ? owner.name : kOthers;
}

void OwnerMetrics::count_use(const Owner& owner, Seconds busy) {
  const std::lock_guard lock(mutex_);
  counts_[label(owner)].busy += busy;
}

void OwnerMetrics::count_call(const Owner& owner, Outcome outcome) {
  const std::lock_guard lock(mutex_);
  ++counts_[label(owner)].calls.at(static_cast<std::size_t>(outcome));
}

std::vector<prometheus::MetricFamily> OwnerMetrics::collect(const std::vector<JobStatus>& jobs) const {
  using prometheus::MetricType;
  prometheus::MetricFamily active{"mcpi_owner_active_jobs", "Jobs that are running, by owner.",
                                  MetricType::Gauge};
  prometheus::MetricFamily busy{"mcpi_owner_busy_seconds_total",
                                "Time spent on an owner's slices. Its rate is 1 for one whole device.",
                                MetricType::Counter};
  prometheus::MetricFamily calls{"mcpi_owner_requests_total", "Calls that have ended, by owner and by how.",
                                 MetricType::Counter};

  const std::lock_guard lock(mutex_);
  std::map<std::string, double> running;
  for (const JobStatus& job : jobs) ++running[label(job.owner)];
  for (const auto& [owner, counts] : counts_) {
    active.metric.push_back({.label = {{"owner", owner}}, .gauge = {running[owner]}});
    busy.metric.push_back({.label = {{"owner", owner}}, .counter = {counts.busy.count()}});
    for (std::size_t o = 0; o < kOutcomeNames.size(); ++o) {
      if (static_cast<Outcome>(o) == Outcome::kUnauthenticated) continue;  // Such a call has no owner.
      calls.metric.push_back({.label = {{"outcome", std::string(kOutcomeNames.at(o))}, {"owner", owner}},
                              .counter = {counts.calls.at(o)}});
    }
  }
  return {active, busy, calls};
}

}  // namespace mcpi::server
