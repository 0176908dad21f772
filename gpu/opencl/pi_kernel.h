// Pi, ready to run on one OpenCL device.
#pragma once

#include <memory>

#include "engine/backend.h"
#include "gpu/opencl/context.h"

namespace mcpi::gpu::opencl {

// The first of each sampler is compiled, which blocks.
std::shared_ptr<Kernel> make_pi_kernel(Context& context, const Problem& problem);

}  // namespace mcpi::gpu::opencl
