#include "gpu/gpu_backend.h"

#include <algorithm>
#include <future>

#include "gpu/count_hits.h"
#include "gpu/handles.h"
#include "gpu/model/model_loader.h"
#include "gpu/stream_pool.h"

namespace mcpi::gpu {
namespace {

// One slice runs while the next waits, so the GPU never idles and a new job waits for two at most.
constexpr int kStreams = 2;
constexpr Seconds kSliceTime{0.003};

class PiKernel final : public Kernel {
 public:
  PiKernel(HitCounter counter, u32 replicates, StreamPool& pool)
      : counter_(std::move(counter)), replicates_(replicates), pool_(pool) {}

  double nominal_rate() const override { return counter_.nominal_rate; }
  u64 least_slice() const override { return kLeastPiPoints * replicates_; }

  void run(const Slice& slice, Callback<Tally> done) override {
    pool_.run(
        [&](const Workspace& workspace) { check(counter_.launch(slice, workspace), "launching a slice"); },
        [slice](const Workspace& workspace) {
          return Tally{std::vector<u64>(workspace.sums, workspace.sums + slice.replicates)};
        },
        std::move(done));
  }

 private:
  HitCounter counter_;
  u32 replicates_;
  StreamPool& pool_;
};

class GpuBackend final : public Backend {
 public:
  GpuBackend(int ordinal, const cudaDeviceProp& properties, std::shared_ptr<Compiler> compiler)
      : ordinal_(ordinal),
        multiprocessors_(properties.multiProcessorCount),
        device_{.kind = DeviceKind::kGpu,
                .id = fmt::format("gpu{}", ordinal),
                .name = properties.name,
                .architecture = fmt::format("sm_{}{}", properties.major, properties.minor),
                .slots = kStreams,
                .slice_time = kSliceTime},
        pool_(ordinal, kStreams),
        models_(ordinal, multiprocessors_, device_.architecture, pool_, std::move(compiler)) {
    for (const SamplerInfo& sampler : kSamplers) warm_up(sampler.sampler);
  }

  const Device& device() const override { return device_; }

  void prepare(const Problem& problem, Callback<std::shared_ptr<Kernel>> done) override {
    if (problem.model) {
      models_.prepare(problem, std::move(done));
    } else {
      done(std::make_shared<PiKernel>(make_hit_counter(problem.sampling, multiprocessors_),
                                      problem.replicates, pool_));
    }
  }

  CompileCounts compile_counts() const override { return models_.compile_counts(); }

  u64 memory_used() const override {
    std::size_t free = 0;
    std::size_t total = 0;
    const bool known = cudaSetDevice(ordinal_) == cudaSuccess && cudaMemGetInfo(&free, &total) == cudaSuccess;
    return known ? total - free : 0;
  }

 private:
  // A kernel is loaded at its first launch, which would otherwise stall the jobs that are running.
  void warm_up(Sampler sampler) {
    const auto outcome = std::make_shared<std::promise<std::variant<Tally, Error>>>();
    PiKernel(make_hit_counter({sampler}, multiprocessors_), 1, pool_).run({0, 1}, [outcome](auto tally) {
      outcome->set_value(std::move(tally));
    });
    if (const auto tally = outcome->get_future().get(); tally.index() == 1)
      throw Error(std::get<Error>(tally));
  }

  int ordinal_;
  int multiprocessors_;
  Device device_;
  StreamPool pool_;
  ModelLoader models_;
};

int count_gpus() {
  // With no driver at all, the runtime's own message would be that it is too old.
  int driver = 0;
  cudaDriverGetVersion(&driver);
  if (driver == 0) fail(Error::Kind::kNoDevice, "no NVIDIA driver is installed");
  int count = 0;
  check(cudaGetDeviceCount(&count), "looking for one");
  return count;
}

std::unique_ptr<Backend> open_gpu(int ordinal, std::shared_ptr<Compiler> compiler) {
  cudaDeviceProp properties{};
  check(cudaGetDeviceProperties(&properties, ordinal), "reading a device's properties");
  if (properties.major * 10 + properties.minor < 75) {
    fail(Error::Kind::kNoDevice, "{} is older than compute capability 7.5", properties.name);
  }
  return std::make_unique<GpuBackend>(ordinal, properties, std::move(compiler));
}

}  // namespace

Backends make_backends(int process, int processes) {
  Backends backends;
  std::vector<std::future<std::unique_ptr<Backend>>> opening;  // Each takes a third of a second.
  try {
    const int count = count_gpus();
    const auto compiler = std::make_shared<Compiler>();
    for (int ordinal = process % std::max(count, 1); ordinal < count; ordinal += processes) {
      opening.push_back(std::async(std::launch::async, open_gpu, ordinal, compiler));
    }
  } catch (const Error& error) {
    backends.why_no_gpu = error.what();
  }
  for (auto& gpu : opening) {
    try {
      backends.list.push_back(gpu.get());
    } catch (const Error& error) {
      backends.why_no_gpu = error.what();
    }
  }
  return backends;
}

}  // namespace mcpi::gpu
