// Which of OpenCL's devices a server takes.
#pragma once

#include <span>
#include <vector>

#include "gpu/backends.h"
#include "gpu/opencl/devices.h"

namespace mcpi::gpu::opencl {

struct Chosen {
  std::vector<Facts> devices;  // No card is there twice. Those with doubles come first.
  DeviceKind kind = DeviceKind::kGpu;
};

// `served` are the cards that CUDA has.
Chosen choose(std::span<const Facts> listed, std::span<const Card> served, Wanted wanted);

}  // namespace mcpi::gpu::opencl
