// The backend for NVIDIA GPUs.
#pragma once

#include <vector>

#include "gpu/backends.h"
#include "gpu/card.h"

namespace mcpi::gpu {

struct CudaBackends {
  Backends backends;        // For this process's share of the GPUs that can run the kernels, warmed up.
  std::vector<Card> cards;  // All such GPUs.
};

CudaBackends open_cuda(const Choice& choice);

}  // namespace mcpi::gpu
