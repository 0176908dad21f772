// Stands in for the CUDA backend in a build without the toolkit.
#include "gpu/availability.h"
#include "gpu/cuda_backend.h"

namespace mcpi::gpu {

CudaBackends open_cuda(const Choice& /*choice*/) {
  return {{.why_no_gpu = "this build of mcpi was made without the CUDA toolkit; for an NVIDIA GPU install "
                         "mcpi's wheel, or build again with nvcc on the PATH",
           .gpu_is_unusable = has_nvidia_card()}};
}

}  // namespace mcpi::gpu
