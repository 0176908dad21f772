#include "server/metrics.h"

#include <prometheus/metric_family.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <fstream>

#include "engine/version.h"

namespace mcpi::server {
namespace {

double resident_bytes() {
  double mapped_pages = 0;
  double resident_pages = 0;
  std::ifstream("/proc/self/statm") >> mapped_pages >> resident_pages;
  return resident_pages * static_cast<double>(sysconf(_SC_PAGESIZE));
}

// Backends keep these counts themselves, so they are copied out at each scrape.
std::vector<prometheus::MetricFamily> compile_families(const std::vector<const Backend*>& backends) {
  constexpr auto kCounter = prometheus::MetricType::Counter;
  std::vector<prometheus::MetricFamily> families = {
      {"mcpi_model_compiles_total", "Kernels compiled for models.", kCounter},
      {"mcpi_model_cache_hits_total", "Models that needed no new kernel.", kCounter},
      {"mcpi_model_compile_seconds_total", "Time spent compiling models' kernels.", kCounter}};
  for (const Backend* backend : backends) {
    const CompileCounts counts = backend->compile_counts();
    const std::array values = {static_cast<double>(counts.compiles), static_cast<double>(counts.cache_hits),
                               counts.time.count()};
    for (std::size_t i = 0; i < values.size(); ++i) {
      families[i].metric.push_back({.label = {{"device", backend->device().id}}, .counter = {values.at(i)}});
    }
  }
  return families;
}

prometheus::MetricFamily sampling_family(const std::vector<JobStatus>& jobs) {
  const auto sampling = std::ranges::count(jobs, JobStatus::Phase::kSampling, &JobStatus::phase);
  return {"mcpi_sampling_jobs",
          "Jobs that wait for nothing but a device.",
          prometheus::MetricType::Gauge,
          {{.gauge = {static_cast<double>(sampling)}}}};
}

}  // namespace

void Metrics::watch(Engine& engine) {
  engine_ = &engine;
  add_gauge("mcpi_build_info", "Always 1; its label is the release.", {{"version", std::string(kRelease)}},
            [] { return 1; });
  add_gauge("mcpi_active_jobs", "Jobs that are running.", {}, [&engine] { return engine.active_jobs(); });
  add_gauge("mcpi_max_jobs", "Jobs that may run at once.", {},
            [&engine] { return engine.options().max_jobs; });
  add_gauge("mcpi_job_memory_bytes", "The memory that is set aside for jobs.", {},
            [&engine] { return static_cast<double>(engine.job_bytes()); });
  add_gauge("mcpi_max_job_memory_bytes", "The most that may be.", {},
            [&engine] { return static_cast<double>(engine.options().max_job_bytes); });
  add_gauge("process_resident_memory_bytes", "The server's resident memory.", {}, resident_bytes);
  add_call_series();
  for (const auto& backend : engine.backends().list) add_device_series(*backend);
}

void Metrics::add_call_series() {
  auto& requests = prometheus::BuildCounter()
                       .Name("mcpi_requests_total")
                       .Help("Calls that have ended, by how they ended.")
                       .Register(registry_);
  auto& durations = prometheus::BuildHistogram()
                        .Name("mcpi_request_duration_seconds")
                        .Help("How long calls took.")
                        .Register(registry_);
  const prometheus::Histogram::BucketBoundaries buckets = {0.0005, 0.001, 0.002, 0.005, 0.01, 0.02, 0.05,
                                                           0.1,    0.25,  0.5,   1,     2.5,  10,   30,
                                                           60,     300,   1800,  10800, 86400};
  for (std::size_t m = 0; m < kMethodNames.size(); ++m) {
    const std::string method(kMethodNames.at(m));
    durations_[static_cast<Method>(m)] = &durations.Add({{"method", method}}, buckets);
    for (std::size_t o = 0; o < kOutcomeNames.size(); ++o) {
      requests_[{static_cast<Method>(m), static_cast<Outcome>(o)}] =
          &requests.Add({{"method", method}, {"outcome", std::string(kOutcomeNames.at(o))}});
    }
  }
}

void Metrics::add_device_series(const Backend& backend) {
  const Device& device = backend.device();
  backends_.push_back(&backend);
  DeviceSeries& series = devices_[device.id];
  auto& samples =
      prometheus::BuildCounter().Name("mcpi_samples_total").Help("Samples computed.").Register(registry_);
  for (const SamplerInfo& sampler : kSamplers) {
    series.samples[sampler.sampler] =
        &samples.Add({{"device", device.id}, {"sampler", std::string(sampler.name)}});
  }
  series.busy = &prometheus::BuildCounter()
                     .Name("mcpi_device_busy_seconds_total")
                     .Help("Time spent on slices. Its rate is 1 when the whole device is busy.")
                     .Register(registry_)
                     .Add({{"device", device.id}});
  add_gauge("mcpi_device_info", "Always 1; its labels describe a device.",
            {{"device", device.id}, {"name", device.name}}, [] { return 1; });
  if (device.kind != DeviceKind::kCpu) {
    add_gauge("mcpi_device_memory_bytes",
              "A device's memory in use: under CUDA by every process, and under OpenCL by this one.",
              {{"device", device.id}}, [&backend] { return static_cast<double>(backend.memory_used()); });
  }
}

void Metrics::add_gauge(const std::string& name, const std::string& help, const prometheus::Labels& labels,
                        std::function<double()> read) {
  gauges_.emplace_back(&prometheus::BuildGauge().Name(name).Help(help).Register(registry_).Add(labels),
                       std::move(read));
}

void Metrics::count_slice(const Device& device, Sampler sampler, u64 samples, Seconds busy) {
  const DeviceSeries& series = devices_.at(device.id);
  series.samples.at(sampler)->Increment(static_cast<double>(samples));
  series.busy->Increment(busy.count());
}

void Metrics::count_call(Method method, Outcome outcome, Seconds duration) {
  requests_.at({method, outcome})->Increment();
  durations_.at(method)->Observe(duration.count());
}

std::vector<prometheus::MetricFamily> Metrics::Collect() const {
  for (const auto& [gauge, read] : gauges_) gauge->Set(read());
  std::vector<prometheus::MetricFamily> families = registry_.Collect();
  std::ranges::move(compile_families(backends_), std::back_inserter(families));
  const std::vector<JobStatus> jobs = engine_->list();
  families.push_back(sampling_family(jobs));
  std::ranges::move(owners_.collect(jobs), std::back_inserter(families));
  return families;
}

}  // namespace mcpi::server
