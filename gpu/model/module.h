// A model's kernel, compiled for CUDA.
#pragma once

#include <mutex>
#include <string>

#include "gpu/handles.h"
#include "gpu/model/compiler.h"
#include "gpu/model/kernel_cache.h"

namespace mcpi::gpu {

// Thread-safe, and shared by all GPUs of its architecture.
class CudaModule final : public Module {
 public:
  explicit CudaModule(std::string cubin) : cubin_(std::move(cubin)) {}

  const std::string& cubin() const { return cubin_; }

  // Loads it on the current device, if it is not there yet, so that no launch has to.
  cudaKernel_t load();

 private:
  std::string cubin_;
  std::mutex mutex_;
  LibraryHandle library_;
};

using Compile = std::function<std::string(const std::string& source, const std::string& architecture)>;

// Makes CudaModules, from the disk if it can.
Build cuda_build(std::optional<KernelCache> disk, Compile compile = compile_to_cubin);

}  // namespace mcpi::gpu
