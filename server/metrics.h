// What Prometheus scrapes. docs/deployment.md lists the metrics.
#pragma once

#include <prometheus/collectable.h>
#include <prometheus/counter.h>
#include <prometheus/family.h>
#include <prometheus/gauge.h>
#include <prometheus/histogram.h>
#include <prometheus/registry.h>

#include <map>
#include <string>
#include <utility>

#include "engine/schedule/engine.h"
#include "server/outcome.h"
#include "server/owner_metrics.h"

namespace mcpi::server {

// Every series exists from the start, so that rates begin at zero, and no label holds a client's text.
// Thread-safe, once `watch` has returned.
class Metrics final : public prometheus::Collectable {
 public:
  // Adds the series of the engine and its devices. The engine must outlive every scrape.
  void watch(Engine& engine);

  void count_slice(const Device& device, Sampler sampler, u64 samples, Seconds busy);
  void count_call(Method method, Outcome outcome, Seconds duration);
  OwnerMetrics& owners() { return owners_; }

  std::vector<prometheus::MetricFamily> Collect() const override;

 private:
  struct DeviceSeries {
    std::map<Sampler, prometheus::Counter*> samples;
    prometheus::Counter* busy;
  };

  void add_call_series();
  void add_device_series(const Backend& backend);
  void add_gauge(const std::string& name, const std::string& help, const prometheus::Labels& labels,
                 std::function<double()> read);

  Engine* engine_ = nullptr;
  OwnerMetrics owners_;
  prometheus::Registry registry_;
  std::map<std::string, DeviceSeries> devices_;
  std::map<std::pair<Method, Outcome>, prometheus::Counter*> requests_;
  std::map<Method, prometheus::Histogram*> durations_;
  std::vector<std::pair<prometheus::Gauge*, std::function<double()>>> gauges_;  // Read at each scrape.
  std::vector<const Backend*> backends_;
};

}  // namespace mcpi::server
