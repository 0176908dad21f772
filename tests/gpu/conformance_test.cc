#include "tests/support/conformance.h"

#include "engine/request.h"
#include "gpu/gpu_backend.h"

namespace mcpi::test {
namespace {

INSTANTIATE_TEST_SUITE_P(Gpu, Conformance,
                         testing::Values(Subject{"Cuda", [] { return gpu::make_backends(); }, kMaxSamples,
                                                 1'100'000'001}),
                         subject_name);

}  // namespace
}  // namespace mcpi::test
