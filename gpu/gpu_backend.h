// The backend for NVIDIA GPUs.
#pragma once

#include "engine/backend.h"

namespace mcpi::gpu {

// One backend for each visible GPU that can run the kernels, warmed up. If there is none, it says why.
Backends make_backends();

}  // namespace mcpi::gpu
