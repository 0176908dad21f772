#include "gpu/cuda_backend.h"

#include <algorithm>
#include <future>

#include "gpu/availability.h"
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

// Cards for computing have half the rate in double precision. The rest have 1/32 or 1/64.
bool has_slow_doubles(int ordinal) {
  int ratio = 0;
  check(cudaDeviceGetAttribute(&ratio, cudaDevAttrSingleToDoublePrecisionPerfRatio, ordinal),
        "reading a device's properties");
  return ratio >= 16;
}

class CudaBackend final : public Backend {
 public:
  CudaBackend(int ordinal, const cudaDeviceProp& properties, std::shared_ptr<Compiler> compiler)
      : ordinal_(ordinal),
        multiprocessors_(properties.multiProcessorCount),
        device_{.kind = DeviceKind::kGpu,
                .id = fmt::format("gpu{}", ordinal),
                .name = properties.name,
                .architecture = fmt::format("sm_{}{}", properties.major, properties.minor),
                .slots = kStreams,
                .slice_time = kSliceTime,
                .slow_doubles = has_slow_doubles(ordinal)},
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
  int driver = 0;
  cudaDriverGetVersion(&driver);
  if (const auto fault = driver_fault(driver, CUDART_VERSION)) fail(Error::Kind::kNoDevice, "{}", *fault);
  int count = 0;
  const cudaError_t status = cudaGetDeviceCount(&count);
  if (status == cudaErrorNoDevice) return 0;
  if (status != cudaSuccess) {
    fail(Error::Kind::kNoDevice,
         "the NVIDIA driver did not start: {}; reinstall it if nvidia-smi fails after a reboot",
         cudaGetErrorString(status));
  }
  return count;
}

cudaDeviceProp properties_of(int ordinal) {
  cudaDeviceProp properties{};
  check(cudaGetDeviceProperties(&properties, ordinal), "reading a device's properties");
  return properties;
}

bool is_too_old(const cudaDeviceProp& properties) { return properties.major * 10 + properties.minor < 75; }

Card card_of(const cudaDeviceProp& gpu) {
  return {kCuda, kNvidia,
          PciAddress{low_word(gpu.pciDomainID), low_word(gpu.pciBusID), low_word(gpu.pciDeviceID)}};
}

std::unique_ptr<Backend> open_gpu(int ordinal, const cudaDeviceProp& properties,
                                  std::shared_ptr<Compiler> compiler) {
  if (is_too_old(properties)) {
    fail(Error::Kind::kNoDevice, "{} has compute capability {}.{}, and mcpi needs 7.5 or later for CUDA",
         properties.name, properties.major, properties.minor);
  }
  return std::make_unique<CudaBackend>(ordinal, properties, std::move(compiler));
}

}  // namespace

CudaBackends open_cuda(const Choice& choice) {
  CudaBackends opened;
  Backends& backends = opened.backends;
  std::vector<std::future<std::unique_ptr<Backend>>> opening;  // Each takes a third of a second.
  try {
    const int count = count_gpus();
    if (count == 0)
      backends.why_no_gpu =
          "the NVIDIA driver shows none to this process; see nvidia-smi and CUDA_VISIBLE_DEVICES";
    const auto compiler = std::make_shared<Compiler>(
        CompilerOptions{.build = cuda_build(KernelCache::open(choice.kernel_cache))});
    for (int ordinal = 0; ordinal < count; ++ordinal) {
      const cudaDeviceProp properties = properties_of(ordinal);
      if (!is_too_old(properties)) opened.cards.push_back(card_of(properties));
      if (choice.takes(ordinal, count))
        opening.push_back(std::async(std::launch::async, open_gpu, ordinal, properties, compiler));
    }
  } catch (const Error& error) {
    backends.why_no_gpu = error.what();
    backends.gpu_is_unusable = has_nvidia_card();
  }
  for (auto& gpu : opening) {
    try {
      backends.list.push_back(gpu.get());
    } catch (const Error& error) {
      backends.why_no_gpu = error.what();
      backends.gpu_is_unusable = true;
    }
  }
  return opened;
}

}  // namespace mcpi::gpu
