#include "gpu/backends.h"

#include <algorithm>
#include <future>

#include "gpu/cuda_backend.h"
#include "gpu/opencl/backend.h"
#include "gpu/opencl/choose.h"

namespace mcpi::gpu {

Backends make_backends(const Choice& choice) {
  // Each takes a while to load its drivers.
  auto listing = std::async(std::launch::async, opencl::list_devices);
  auto [backends, served] = choice.wanted == Wanted::kOpenCl ? CudaBackends() : open_cuda(choice);
  const opencl::Listing found = listing.get();

  const opencl::Chosen chosen = opencl::choose(found.devices, served, choice.wanted);
  const int count = static_cast<int>(chosen.devices.size());
  for (int number = 0; number < count; ++number) {
    if (choice.takes(number, count))
      backends.list.push_back(opencl::make_backend(chosen.devices[number], chosen.kind, number));
  }

  if (found.devices.empty()) backends.why_no_opencl = found.why_none;
  if (count > 0 && chosen.kind == DeviceKind::kGpu) {
    if (!backends.gpu_is_unusable) backends.why_no_gpu.clear();
  } else if (served.empty() && !backends.why_no_gpu.empty()) {
    backends.why_no_gpu += ". A card of AMD's or Intel's needs its OpenCL driver, and clinfo must list it";
  }
  return std::move(backends);
}

}  // namespace mcpi::gpu
