#include "tests/support/conformance.h"

#include "engine/request.h"
#include "gpu/cuda_backend.h"
#include "gpu/opencl/backend.h"
#include "tests/support/jobs.h"

namespace mcpi::test {
namespace {

INSTANTIATE_TEST_SUITE_P(Gpu, Conformance,
                         testing::Values(Subject{"Cuda", [] { return gpu::open_cuda({}).backends; },
                                                 kMaxSamples, 1'100'000'001}),
                         subject_name);

Backends open_opencl(bool on_gpu) {
  const std::vector<gpu::opencl::Facts> devices = gpu::opencl::list_devices().devices;
  const auto found = std::ranges::find(devices, on_gpu, &gpu::opencl::Facts::is_gpu);
  if (found == devices.end()) return {.why_no_gpu = "OpenCL has no such device"};
  return only(gpu::opencl::make_backend(*found, DeviceKind::kOpenCl, 0));
}

INSTANTIATE_TEST_SUITE_P(OpenCl, Conformance,
                         testing::Values(Subject{"Gpu", [] { return open_opencl(true); }, kMaxSamples,
                                                 1'100'000'001},
                                         Subject{"Pocl", [] { return open_opencl(false); }, 1'000'003}),
                         subject_name);

}  // namespace
}  // namespace mcpi::test
