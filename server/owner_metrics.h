// Use of the server, by the names of its tokens.
#pragma once

#include <prometheus/metric_family.h>

#include <array>
#include <map>
#include <mutex>
#include <string>
#include <vector>

#include "engine/schedule/job_status.h"
#include "server/outcome.h"

namespace mcpi::server {

// Only so many names get a label of their own, and they keep it until the server exits. Thread-safe.
class OwnerMetrics {
 public:
  void add_names(const std::vector<std::string>& names);

  void count_use(const Owner& owner, Seconds busy);
  void count_call(const Owner& owner, Outcome outcome);

  std::vector<prometheus::MetricFamily> collect(const std::vector<JobStatus>& jobs) const;

 private:
  // No name has brackets.
  static constexpr const char* kUnnamed = "(unnamed)";
  static constexpr const char* kOthers = "(others)";

  struct Counts {
    Seconds busy{};
    std::array<double, kOutcomeNames.size()> calls{};
  };

  std::string label(const Owner& owner) const;

  mutable std::mutex mutex_;
  std::map<std::string, Counts> counts_ = {{kUnnamed, {}}};  // By label.
};

}  // namespace mcpi::server
