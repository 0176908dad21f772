// A cluster's devices, as the engine on rank 0 sees them.
#pragma once

#include <vector>

#include "cluster/caller.h"
#include "cluster/wire.pb.h"
#include "engine/backend.h"

namespace mcpi::cluster {

// Rank 0's own devices, and then a backend for each device of ranks 1 and up, whose hellos these are. The
// caller must outlive them.
Backends join_backends(Backends own, const std::vector<wire::Hello>& hellos, Caller& caller);

}  // namespace mcpi::cluster
