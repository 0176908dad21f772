// The source of OpenCL's programs.
#pragma once

#include <string>

#include "engine/backend.h"
#include "gpu/model/shape.h"
#include "gpu/opencl/devices.h"

namespace mcpi::gpu::opencl {

// It holds no name, comment, param or data of the model, so it also serves as the key of its kernel.
std::string model_source(const ModelProblem& problem, const Shape& shape);

std::string pi_source(Sampler sampler);
std::string axes_source();
std::string sums_source(Precision precision, u64 leaf_samples);
std::string bins_source(Precision precision);

// What a driver is given for any of those: what the device can do, and then the source with all that it
// includes.
std::string whole_source(const std::string& source, const Facts& facts);
std::string build_options(const Facts& facts);

}  // namespace mcpi::gpu::opencl
