// What follows from a model for its kernel: how it is compiled, and how its samples are grouped.
// OpenCL takes those parts that are not about warps and leaves.
#pragma once

#include <cstddef>
#include <vector>

#include "engine/backend.h"
#include "gpu/model/device/launch.h"

namespace mcpi::gpu {

// It depends on the program, the sampler and the precision, and never on the device.
struct Shape {
  Sampler sampler = Sampler::kPhilox;  // A model that draws nothing has one kernel for all samplers.
  u32 own_dimensions = 0;              // The coordinates that the sampler gives. Any others are padding.
  bool wide = false;                   // Whether its results, and their sums, are kept in memory.
  bool lean = false;                   // Whether it has one sum, and its warps need no memory of their own.
  bool may_leave = false;              // Whether a loop may be left early.
  int width = 1;                       // How many samples a thread evaluates together.
  int warps = 16;                      // How many a multiprocessor must have registers for.
  bool compact = false;                // Whether costly operations are called rather than inlined.
  std::vector<int> unrolls;            // By instruction: the passes of a loop to lay end to end.
  int memory_cells = 0;                // Those of the writable tables, unless threads hold them.
  std::size_t cell_bytes = 0;          // What those take for a warp.
  u64 work = 0;                        // The machine instructions that a sample is likely to run.
  u32 leaf_samples = 0;                // A power of two that divides the tile.
  u32 leaf_lanes = kWarp;              // How many lanes share a leaf. Only a lean kernel may have fewer.
  int runs = 0;                        // Of sfc32, that a thread takes side by side. 0 if it takes a stretch.
  bool shares_normals = false;         // Whether they come from a table in shared memory.
  bool rows = false;                   // Whether it can also write each sample's results.

  u32 warp_leaves() const { return kWarp / leaf_lanes; }

  // Three or four blocks then fill a multiprocessor, and their tables leave it half of its cache.
  u32 block_warps() const { return shares_normals ? 8 : 1; }
};

inline constexpr int kUnrollAll = 0;

// Fails with kNoDevice for a model that would take too long to compile, or hold the device too long.
Shape shape_of(const ModelProblem& problem, const Sampling& sampling);

// Likewise, for a compiled kernel whose threads each take this much memory.
void check_stack(std::size_t bytes);

}  // namespace mcpi::gpu
