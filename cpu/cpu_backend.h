// The backend that needs no GPU: SIMD kernels on a pool of threads.
#pragma once

#include <memory>

#include "engine/backend.h"

namespace mcpi::cpu {

// Zero threads means one for each processor that the process may use.
std::unique_ptr<Backend> make_backend(int threads);

}  // namespace mcpi::cpu
