// How a kernel's threads share out the runs of sfc32. See device/sfc32_points.cuh.
#pragma once

#include "gpu/model/shape.h"

namespace mcpi::gpu {

// Takes a shape as it would be for any sampler, and changes its width, leaves, lanes and runs.
void shape_for_sfc32(const ModelProblem& problem, Shape& shape);

}  // namespace mcpi::gpu
