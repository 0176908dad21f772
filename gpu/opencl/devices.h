// What OpenCL's drivers say of their devices.
#pragma once

#include <string>
#include <vector>

#include "gpu/card.h"

namespace mcpi::gpu::opencl {

struct Facts {
  void* handle = nullptr;  // Its cl_device_id.
  Card card;
  std::string platform;
  std::string name;
  std::string driver;
  bool is_gpu = false;
  bool doubles = false;
  bool wide_atomics = false;    // Whether it can add to, and raise, 64 bits at once.
  bool exact_division = false;  // Whether it can round quotients and roots correctly in single precision.
  u32 compute_units = 0;
  u64 memory = 0;
  u64 largest_buffer = 0;
};

struct Listing {
  std::vector<Facts> devices;  // Those that can run mcpi's kernels.
  std::string why_none;        // If there are none.
};

// Loads the drivers, but makes no context. It never fails.
Listing list_devices();

}  // namespace mcpi::gpu::opencl
