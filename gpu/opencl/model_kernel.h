// A model, ready to run on one OpenCL device.
#pragma once

#include <memory>

#include "engine/backend.h"
#include "gpu/model/shape.h"
#include "gpu/opencl/context.h"

namespace mcpi::gpu::opencl {

// Copies the model's values to the device, and may compile the kernels that all models share, which blocks.
std::shared_ptr<Kernel> make_model_kernel(Context& context, const Problem& problem, const Shape& shape,
                                          const cl::Program& program);

}  // namespace mcpi::gpu::opencl
