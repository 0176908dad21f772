// Chooses the devices that a job runs on.
#pragma once

#include <optional>

#include "engine/backend.h"

namespace mcpi {

// Whether a job that names this kind has a device. One that names OpenCL takes OpenCL's GPUs too.
bool has_device(const Backends& backends, DeviceKind kind);

// Whether only the jobs that name OpenCL take it.
bool is_on_request(const Device& device, const Backends& backends);

// Throws the kNoDevice error that says why there is none.
[[noreturn]] void fail_for_want_of(const Backends& backends, DeviceKind kind);

// Stands for all the devices that run a job, and has all their slots. Their kind is by default the GPUs, else
// the CPU, else OpenCL. Fails as kNoDevice if there are none.
Device combined_device(const Backends& backends, std::optional<DeviceKind> kind, bool is_model);

// A model's last bits depend on the architecture, so it keeps to that of the first device of its kind.
bool takes_part(const Device& device, const Device& combined, bool is_model);

}  // namespace mcpi
