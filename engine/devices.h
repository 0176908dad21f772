// Chooses the devices that a job runs on.
#pragma once

#include <optional>

#include "engine/backend.h"

namespace mcpi {

bool has_device(const Backends& backends, DeviceKind kind);

// Stands for all the devices of a kind, which by default is the GPUs if there are any. Fails as kNoDevice if
// there are none.
Device combined_device(const Backends& backends, std::optional<DeviceKind> kind);

}  // namespace mcpi
