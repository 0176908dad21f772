// What a model's job keeps on an OpenCL device for all its slices.
#pragma once

#include "engine/backend.h"
#include "gpu/model/shape.h"
#include "gpu/opencl/context.h"

namespace mcpi::gpu::opencl {

// Those that the job has no use for are null.
struct Inputs {
  Inputs(Context& context, const Problem& problem, const Shape& shape);

  const cl::Buffer& reals() const {
    return (single_values.get()() == nullptr ? values : single_values).get();
  }

  Buffer values, single_values, draw_tables, places, sampler, pairs, binnings;
  cl::Buffer normals;
};

}  // namespace mcpi::gpu::opencl
