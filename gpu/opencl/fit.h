// Whether a model can run on an OpenCL device, and in what shape.
#pragma once

#include "engine/backend.h"
#include "gpu/model/shape.h"
#include "gpu/opencl/devices.h"

namespace mcpi::gpu::opencl {

// Fails with kNoDevice, and names what the device lacks for it.
Shape fit(const Problem& problem, const Facts& facts);

// What a work-group takes for the tables that its work-items can't hold.
u64 group_cell_bytes(const ModelProblem& problem, const Shape& shape);

// How many consecutive points a work-item takes, in steps of the shape's width.
u32 item_points(const ModelProblem& problem, const Shape& shape);

}  // namespace mcpi::gpu::opencl
