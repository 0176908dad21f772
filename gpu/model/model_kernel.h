// A model, ready to run on one GPU.
#pragma once

#include <memory>

#include "engine/backend.h"
#include "gpu/model/device/quick_normal.h"
#include "gpu/model/device/shared_normal.h"
#include "gpu/model/memory_pool.h"
#include "gpu/model/module.h"
#include "gpu/model/shape.h"
#include "gpu/stream_pool.h"

namespace mcpi::gpu {

// What the models on one GPU share.
struct ModelDevice {
  int ordinal;
  int multiprocessors;
  StreamPool& streams;
  std::shared_ptr<const MemoryPool> memory;  // A kernel may be destroyed after its backend.
  std::shared_ptr<const NormalNode[]> normal_nodes;
  std::shared_ptr<const NormalLine[]> normal_lines;
  std::shared_ptr<const NormalCubic[]> normal_cubics;
};

// Loads the module and copies the model's values to the device, which blocks.
std::shared_ptr<Kernel> make_model_kernel(const ModelDevice& device, const Problem& problem, Shape shape,
                                          std::shared_ptr<CudaModule> module);

}  // namespace mcpi::gpu
