// The backend for NVIDIA GPUs.
#pragma once

#include <string_view>

#include "engine/backend.h"

namespace mcpi::gpu {

// One backend for each visible GPU that can run the kernels, warmed up. If there is none, it says why.
// Processes that share a machine deal its GPUs out: this is number `process` of `processes`. Where there are
// too few to go round, some share one. `kernel_cache` is as for KernelCache::open.
Backends make_backends(int process = 0, int processes = 1, std::string_view kernel_cache = "off");

}  // namespace mcpi::gpu
