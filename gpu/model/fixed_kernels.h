// The kernels that run before and after a model's own, and are the same for every model.
#pragma once

#include <cuda_runtime_api.h>

#include "gpu/model/batches.h"
#include "gpu/model/device/launch.h"

namespace mcpi::gpu {

// Whose axes to make.
struct Replicates {
  u64 seed;
  u64 first;
  u32 count;
  u32 dimensions;
};

// These queue a kernel that writes `ModelLaunch::sobol_tables` or `lattice_axes`.
cudaError_t scramble_sobol(const Replicates& replicates, const sobol::Axis* plain, u32* tables,
                           cudaStream_t stream);
cudaError_t shift_lattice(const Replicates& replicates, const u32* steps, lattice::Axis* axes,
                          cudaStream_t stream);

// Queues the merge of each block of the batch, in a MergeCounter's order and with its bits. `leaves` goes by
// replicate, column and leaf, and is overwritten. `merged` goes by replicate, block and column.
template <class Summary>
cudaError_t merge_leaves(const Batch& batch, u32 columns, Summary* leaves, Summary* merged,
                         cudaStream_t stream);

// A kernel is loaded when first used, which would otherwise stall the jobs that are running.
cudaError_t load_fixed_kernels();

}  // namespace mcpi::gpu
