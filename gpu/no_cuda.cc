// Stands in for the GPU backend in a CPU-only build.
#include "gpu/availability.h"
#include "gpu/gpu_backend.h"

namespace mcpi::gpu {

Backends make_backends(int /*process*/, int /*processes*/, std::string_view /*kernel_cache*/) {
  return {.why_no_gpu =
              "this build of mcpi is CPU-only, made without the CUDA toolkit; install mcpi's wheel, or build "
              "again with nvcc on the PATH",
          .gpu_is_unusable = has_nvidia_card()};
}

}  // namespace mcpi::gpu
