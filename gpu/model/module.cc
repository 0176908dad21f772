#include "gpu/model/module.h"

#include "gpu/model/source.h"

namespace mcpi::gpu {

cudaKernel_t CudaModule::load() {
  const std::lock_guard lock(mutex_);
  if (!library_) {
    cudaLibrary_t library = nullptr;
    check(cudaLibraryLoadData(&library, cubin_.data(), nullptr, nullptr, 0, nullptr, nullptr, 0),
          "loading a model");
    library_.reset(library);
  }
  cudaKernel_t kernel = nullptr;
  check(cudaLibraryGetKernel(&kernel, library_.get(), kKernelName), "loading a model");
  cudaFuncAttributes attributes{};
  check(cudaFuncGetAttributes(&attributes, kernel), "loading a model");
  check_stack(attributes.localSizeBytes);
  return kernel;
}

Build cuda_build(std::optional<KernelCache> disk, Compile compile) {
  return [disk = std::move(disk), compile = std::move(compile)](const std::string& source,
                                                                const std::string& architecture) {
    if (auto kept = disk ? disk->find(source, architecture) : std::nullopt)
      return Built{std::make_shared<CudaModule>(*std::move(kept)), true};
    std::string cubin = compile(source, architecture);
    if (disk) disk->keep(source, architecture, cubin);
    return Built{std::make_shared<CudaModule>(std::move(cubin))};
  };
}

}  // namespace mcpi::gpu
