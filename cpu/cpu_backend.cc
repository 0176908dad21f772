#include "cpu/cpu_backend.h"

#include <fstream>

#include "cpu/count_hits.h"
#include "cpu/model/slice_runner.h"
#include "engine/quickened.h"
#include "engine/schedule/machine.h"
#include "engine/schedule/task_queue.h"

namespace mcpi::cpu {
namespace {

constexpr Seconds kSliceTime{0.004};

// A second on one core, on the slow side.
constexpr double kPiRate = 2e8;
constexpr double kOperationRate = 5e8;

std::string processor_name() {
  std::ifstream cpuinfo("/proc/cpuinfo");
  for (std::string line; std::getline(cpuinfo, line);) {
    if (line.starts_with("model name")) return line.substr(line.find(':') + 2);
  }
  return "unnamed processor";
}

// A worker's task must not throw, though it may run out of memory.
template <class T, class Work>
void run_on(TaskQueue& workers, Callback<T> done, Work work) {
  workers.push([done = std::move(done), work = std::move(work)] { done(attempt(work)); });
}

// The system shares the processors between the two, since a slice cannot be paused.
struct Workers {
  TaskQueue usual;
  TaskQueue slow;
};

class CpuKernel final : public Kernel {
 public:
  using Count = std::function<Tally(const Slice&, const std::stop_token&)>;

  CpuKernel(Count count, double nominal_rate, u64 least_slice, const Device& device, Workers& workers)
      : count_(std::move(count)),
        nominal_rate_(nominal_rate),
        least_slice_(least_slice),
        workers_(is_slow(*this, device) ? workers.slow : workers.usual) {}

  double nominal_rate() const override { return nominal_rate_; }
  u64 least_slice() const override { return least_slice_; }

  void run(const Slice& slice, Callback<Tally> done) override {
    run_on(workers_, std::move(done), [this, slice] {
      const auto start = std::chrono::steady_clock::now();
      Tally tally = count_(slice, stop_.get_token());
      tally.time = std::chrono::steady_clock::now() - start;
      return tally;
    });
  }

  void abandon() override { stop_.request_stop(); }

 private:
  std::stop_source stop_;
  Count count_;
  double nominal_rate_;
  u64 least_slice_;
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
                .slice_time = kSliceTime,
                .may_hang = false},
        workers_{TaskQueue(threads), TaskQueue(threads)} {}

  const Device& device() const override { return device_; }

  void prepare(const Problem& problem, Callback<std::shared_ptr<Kernel>> done) override {
    if (!problem.model) {
      const auto count = [problem](const Slice& slice, const std::stop_token& /*stop*/) {
        return Tally{count_hits(problem.sampling, slice)};
      };
      done(std::make_shared<CpuKernel>(count, kPiRate, kLeastPiPoints * problem.replicates, device_,
                                       workers_));
      return;
    }
    run_on(workers_.usual, std::move(done), [this, problem]() -> std::shared_ptr<Kernel> {
      const auto cost = static_cast<double>(problem.model->model.program.cost + 1);
      return std::make_shared<CpuKernel>(SliceRunner(quickened(problem, model::Runner::kInterpreter)),
                                         kOperationRate / cost, problem.model->tile_samples, device_,
                                         workers_);
    });
  }

 private:
  Device device_;
  Workers workers_;
};

}  // namespace

std::unique_ptr<Backend> make_backend(int threads) {
  return std::make_unique<CpuBackend>(threads == 0 ? usable_processors() : threads);
}

}  // namespace mcpi::cpu
