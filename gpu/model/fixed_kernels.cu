// Built without fused multiply-adds, so that a merge has the same bits here as on the host.
#include <algorithm>

#include "core/moments/extremes.h"
#include "gpu/model/fixed_kernels.h"

namespace mcpi::gpu {
namespace {

constexpr u32 kMergeThreads = 256;

constexpr u32 kStretch = 2048;  // The candidates that one warp sifts.
constexpr u32 kKept = Extremes::kCapacity;

// A warp for each dimension of each replicate, and a lane for each direction.
__global__ void scramble_axes(const Replicates replicates, const SobolAxis* plain, u32* tables) {
  static_assert(kSobolBits == kWarp);
  const u32 dimension = blockIdx.x;
  const Scramble scramble = make_scramble(replicates.seed, replicates.first + blockIdx.y, dimension);
  __shared__ SobolAxis axis;
  axis.direction[threadIdx.x] = scrambled_direction(scramble, plain[dimension].direction[threadIdx.x]);
  if (threadIdx.x == 0) axis.origin = scrambled_origin(scramble);
  __syncwarp();

  u32* const table = tables + u64{blockIdx.y} * replicates.dimensions * kSobolWords;
  for (u32 point = threadIdx.x; point < kSobolHead; point += kWarp) {
    table[dimension * kSobolHead + point] = sobol_at(axis, point);
  }
  table[(kSobolHead + threadIdx.x) * replicates.dimensions + dimension] = axis.direction[threadIdx.x];
}

__global__ void shift_axes(const Replicates replicates, const u32* steps, LatticeAxis* axes) {
  const u32 dimension = blockIdx.x * kWarp + threadIdx.x;
  if (dimension >= replicates.dimensions) return;
  axes[u64{blockIdx.y} * replicates.dimensions + dimension] =
      lattice_axis(replicates.seed, replicates.first + blockIdx.y, dimension, steps[dimension]);
}

struct LeafBlocks {
  LeafBlock block[kMaxBatchBlocks];
};

// The grid is columns by blocks by replicates. Neighbours merge in place, then neighbouring pairs, and so on.
template <class Summary>
__global__ void __launch_bounds__(kMergeThreads)
    merge_blocks(const __grid_constant__ LeafBlocks blocks, u32 column_leaves, Summary* leaves,
                 Summary* merged) {
  const LeafBlock block = blocks.block[blockIdx.y];
  leaves += (u64{blockIdx.z} * gridDim.x + blockIdx.x) * column_leaves + block.first;
  for (u32 gap = 1; gap < block.leaves; gap *= 2) {
    for (u32 at = 2 * gap * threadIdx.x; at + gap < block.leaves; at += 2 * gap * blockDim.x) {
      leaves[at] = merge(leaves[at], leaves[at + gap]);
    }
    __syncthreads();
  }
  if (threadIdx.x == 0)
    merged[(u64{blockIdx.z} * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x] = leaves[0];
}

struct Sifted {
  const double* values;
  u32 count;
};

__device__ double candidate(const Sifted& sifted, u32 result, u32 index) {
  return sifted.values[u64{result} * sifted.count + index];
}

__device__ double candidate(const Candidates& from, u32 result, u32 index) {
  const u64 column = u64{index / from.per_replicate()} * from.results + result;
  const u32 k = index % from.per_replicate() / 2;
  const Moments& leaf = k < from.fine_leaves
                            ? from.fine[column * from.fine_leaves + k]
                            : from.own[column * from.own_leaves + from.early_leaves + k - from.fine_leaves];
  return index % 2 == 0 ? leaf.min : leaf.max;
}

// The warp holds the greatest values so far, one in each lane, falling from lane 0. It takes in each lane's
// `value` that belongs among them.
__device__ void keep_greatest(double value, double& held) {
  static_assert(kTailValues == kWarp);
  for (u32 lanes = __ballot_sync(~0U, value > __shfl_sync(~0U, held, kWarp - 1)); lanes != 0;
       lanes &= lanes - 1) {
    const double next = __shfl_sync(~0U, value, __ffs(lanes) - 1);
    const double above = __shfl_up_sync(~0U, held, 1);
    if (next > held) held = threadIdx.x > 0 && next > above ? above : next;
  }
}

// The grid is stretches by results. A NaN is never kept.
template <class Source>
__global__ void __launch_bounds__(kWarp)
    sift_stretches(const Source source, u32 count, u32 left, double* kept) {
  constexpr u32 kLoads = 8;  // In flight at once.
  const u32 first = blockIdx.x * kStretch;
  const u32 size = min(count - first, kStretch);
  double greatest = -INFINITY;
  double negated_least = -INFINITY;
  for (u32 done = 0; done < size; done += kLoads * kWarp) {
    double values[kLoads];
#pragma unroll
    for (u32 i = 0; i < kLoads; ++i) {
      const u32 at = done + i * kWarp + threadIdx.x;
      values[i] = at < size ? candidate(source, blockIdx.y, first + at) : NAN;
    }
#pragma unroll
    for (const double value : values) {
      keep_greatest(value, greatest);
      keep_greatest(-value, negated_least);
    }
  }
  kept += u64{blockIdx.y} * left + blockIdx.x * kKept;
  if (threadIdx.x < size) kept[threadIdx.x] = -negated_least;
  if (kTailValues + threadIdx.x < size) kept[kTailValues + threadIdx.x] = greatest;
}

// These kernels are brief. At the usual priority they would wait for all of the other stream's slice.
template <class... Parameters, class... Arguments>
cudaError_t launch_ahead(void (*kernel)(Parameters...), dim3 grid, u32 threads, cudaStream_t stream,
                         const Arguments&... arguments) {
  cudaLaunchAttribute priority{.id = cudaLaunchAttributePriority};
  priority.val.priority = -1;
  const cudaLaunchConfig_t config{grid, threads, 0, stream, &priority, 1};
  return cudaLaunchKernelEx(&config, kernel, arguments...);
}

template <class Source>
cudaError_t launch_sifting(const Source& source, u32 count, u32 results, double* kept, cudaStream_t stream) {
  const dim3 grid(divide_up(count, kStretch), results);
  return launch_ahead(sift_stretches<Source>, grid, kWarp, stream, source, count, sifted_count(count), kept);
}

}  // namespace

cudaError_t scramble_sobol(const Replicates& replicates, const SobolAxis* plain, u32* tables,
                           cudaStream_t stream) {
  return launch_ahead(scramble_axes, {replicates.dimensions, replicates.count}, kWarp, stream, replicates,
                      plain, tables);
}

cudaError_t shift_lattice(const Replicates& replicates, const u32* steps, LatticeAxis* axes,
                          cudaStream_t stream) {
  const dim3 grid(divide_up(replicates.dimensions, kWarp), replicates.count);
  return launch_ahead(shift_axes, grid, kWarp, stream, replicates, steps, axes);
}

template <class Summary>
cudaError_t merge_leaves(const Batch& batch, u32 columns, Summary* leaves, Summary* merged,
                         cudaStream_t stream) {
  if (columns == 0) return cudaSuccess;
  LeafBlocks blocks;
  std::copy(batch.blocks.begin(), batch.blocks.end(), blocks.block);
  const dim3 grid(columns, batch.blocks.size(), batch.slice.replicates);
  const u32 threads = batch.leaves() > 4 * kWarp ? kMergeThreads : kWarp;
  return launch_ahead(merge_blocks<Summary>, grid, threads, stream, blocks, batch.leaves(), leaves, merged);
}

template cudaError_t merge_leaves(const Batch&, u32, Moments*, Moments*, cudaStream_t);
template cudaError_t merge_leaves(const Batch&, u32, CoMoments*, CoMoments*, cudaStream_t);

u32 sifted_count(u32 count) { return count / kStretch * kKept + std::min(count % kStretch, kKept); }

cudaError_t sift(const Candidates& candidates, double* kept, cudaStream_t stream) {
  return launch_sifting(candidates, candidates.count(), candidates.results, kept, stream);
}

cudaError_t sift_again(const double* values, u32 count, u32 results, double* kept, cudaStream_t stream) {
  return launch_sifting(Sifted{values, count}, count, results, kept, stream);
}

cudaError_t load_fixed_kernels() {
  cudaFuncAttributes attributes;
  cudaFuncGetAttributes(&attributes, scramble_axes);
  cudaFuncGetAttributes(&attributes, shift_axes);
  cudaFuncGetAttributes(&attributes, merge_blocks<Moments>);
  cudaFuncGetAttributes(&attributes, merge_blocks<CoMoments>);
  cudaFuncGetAttributes(&attributes, sift_stretches<Candidates>);
  cudaFuncGetAttributes(&attributes, sift_stretches<Sifted>);
  return cudaGetLastError();
}

}  // namespace mcpi::gpu
