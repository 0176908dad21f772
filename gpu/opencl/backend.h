// The backend for any vendor's GPU.
#pragma once

#include <memory>

#include "engine/backend.h"
#include "gpu/opencl/devices.h"

namespace mcpi::gpu::opencl {

// It leaves the device alone until its first job.
std::unique_ptr<Backend> make_backend(const Facts& facts, DeviceKind kind, int number);

}  // namespace mcpi::gpu::opencl
