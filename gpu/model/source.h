// Turns a checked program into CUDA source.
#pragma once

#include <string>

#include "engine/backend.h"
#include "gpu/model/shape.h"

namespace mcpi::gpu {

inline constexpr const char* kKernelName = "summarize";  // It takes one ModelLaunch.

// The source holds no name, comment, param or data of the model, so it also serves as the key of its kernel.
std::string generate_source(const ModelProblem& problem, const Shape& shape);

}  // namespace mcpi::gpu
