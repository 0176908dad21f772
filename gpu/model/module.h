// A model's compiled kernel.
#pragma once

#include <mutex>
#include <string>

#include "gpu/handles.h"

namespace mcpi::gpu {

// Thread-safe, and shared by all GPUs of its architecture.
class Module {
 public:
  explicit Module(std::string cubin) : cubin_(std::move(cubin)) {}

  const std::string& cubin() const { return cubin_; }

  // Loads it on the current device, if it is not there yet, so that no launch has to.
  cudaKernel_t load();

 private:
  std::string cubin_;
  std::mutex mutex_;
  LibraryHandle library_;
};

}  // namespace mcpi::gpu
