#include "cpu/cpu_backend.h"

#include <algorithm>
#include <fstream>
#include <thread>

#include "cpu/count_hits.h"
#include "engine/task_queue.h"

namespace mcpi::cpu {
namespace {

constexpr Seconds kSliceTime{0.004};

std::string processor_name() {
  std::ifstream cpuinfo("/proc/cpuinfo");
  for (std::string line; std::getline(cpuinfo, line);) {
    if (line.starts_with("model name")) return line.substr(line.find(':') + 2);
  }
  return "unnamed processor";
}

class PiKernel final : public Kernel {
 public:
  PiKernel(Sampling sampling, TaskQueue& workers) : sampling_(std::move(sampling)), workers_(workers) {}

  double nominal_rate() const override { return 2e8; }

  void run(const Slice& slice, Callback<Tally> done) override {
    workers_.push([this, slice, done = std::move(done)] {
      const auto start = std::chrono::steady_clock::now();
      std::vector<u64> hits = count_hits(sampling_, slice);
      done(Tally{std::move(hits), std::chrono::steady_clock::now() - start});
    });
  }

 private:
  Sampling sampling_;
  TaskQueue& workers_;
};

class CpuBackend final : public Backend {
 public:
  explicit CpuBackend(int threads)
      : device_{.kind = DeviceKind::kCpu,
                .id = "cpu",
                .name = fmt::format("CPU: {}, {} thread{}, {}", processor_name(), threads,
                                    threads == 1 ? "" : "s", instruction_set()),
                .architecture = instruction_set(),
                .workers = threads,
                .slots = threads + 1,  // One waits, so that a worker need not wait for the engine.
                .slice_time = kSliceTime},
        workers_(threads) {}

  const Device& device() const override { return device_; }

  void prepare(const Problem& problem, Callback<std::shared_ptr<Kernel>> done) override {
    done(std::make_shared<PiKernel>(problem.sampling, workers_));
  }

 private:
  Device device_;
  TaskQueue workers_;
};

}  // namespace

std::unique_ptr<Backend> make_backend(int threads) {
  if (threads == 0) threads = std::max(1, static_cast<int>(std::thread::hardware_concurrency()));
  return std::make_unique<CpuBackend>(threads);
}

}  // namespace mcpi::cpu
