// Opens a machine's GPUs, through CUDA and OpenCL.
#pragma once

#include <cstdint>
#include <string>

#include "engine/backend.h"

namespace mcpi::gpu {

enum class Wanted : std::uint8_t {
  kGpus,    // CUDA's, and then the cards that only OpenCL reaches.
  kAuto,    // The same. If none is OpenCL's, also those of kOpenCl, for the jobs that name it.
  kOpenCl,  // OpenCL's GPUs, or if it has none, its other devices.
};

struct Choice {
  Wanted wanted = Wanted::kGpus;

  // Processes that share a machine deal its GPUs out. Where there are too few to go round, some share one.
  int process = 0;
  int processes = 1;

  std::string kernel_cache = "off";  // As for KernelCache::open.

  bool takes(int device, int devices) const { return device % processes == process % devices; }
};

// One backend for each device. Where there is none of a kind, it says why.
Backends make_backends(const Choice& choice = {});

}  // namespace mcpi::gpu
