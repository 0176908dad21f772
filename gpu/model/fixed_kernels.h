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
cudaError_t scramble_sobol(const Replicates& replicates, const SobolAxis* plain, u32* tables,
                           cudaStream_t stream);
cudaError_t shift_lattice(const Replicates& replicates, const u32* steps, LatticeAxis* axes,
                          cudaStream_t stream);

// Queues the merge of each block of the batch, in a MergeCounter's order and with its bits. `leaves` goes by
// replicate, column and leaf, and is overwritten. `merged` goes by replicate, block and column.
template <class Summary>
cudaError_t merge_leaves(const Batch& batch, u32 columns, Summary* leaves, Summary* merged,
                         cudaStream_t stream);

// The leaves whose least and greatest values may be a result's extremes: the fine ones that cover a batch's
// early points, and its own from there on. Both arrays are as `ModelLaunch::results`.
struct Candidates {
  const Moments* fine;
  const Moments* own;
  u32 results;
  u32 replicates;
  u32 fine_leaves;  // These three are for each replicate.
  u32 own_leaves;
  u32 early_leaves;  // Of its own.

  MCPI_PORTABLE u32 per_replicate() const { return 2 * (fine_leaves + own_leaves - early_leaves); }
  u32 count() const { return per_replicate() * replicates; }  // For each result.
};

// How many of a result's candidates are left after one sifting.
u32 sifted_count(u32 count);

// These queue a sifting, which keeps the Extremes of each stretch of candidates. `kept` goes by result.
cudaError_t sift(const Candidates& candidates, double* kept, cudaStream_t stream);
cudaError_t sift_again(const double* values, u32 count, u32 results, double* kept, cudaStream_t stream);

// A kernel is loaded when first used, which would otherwise stall the jobs that are running.
cudaError_t load_fixed_kernels();

}  // namespace mcpi::gpu
