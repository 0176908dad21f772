#include <algorithm>
#include <cub/block/block_reduce.cuh>

#include "core/hit_test.h"
#include "gpu/count_hits.h"
#include "gpu/hit_filter.h"
#include "gpu/walks/curand.cuh"
#include "gpu/walks/lattice.cuh"
#include "gpu/walks/mrg31k3p.cuh"
#include "gpu/walks/philox.cuh"
#include "gpu/walks/sfc32.cuh"
#include "gpu/walks/sobol.cuh"

namespace mcpi::gpu {
namespace {

// Several waves of thread blocks even out the multiprocessors' loads; many more would repeat each walk's
// set-up.
constexpr u32 kBlocksPerMultiprocessor = 32;

static_assert(kGroupPoints <= kMostScores);

// The reduction across a replicate's thread blocks. The last of them sends the sum to the host and leaves
// zeros behind. A second kernel for this would queue behind the next slice's thread blocks.
__device__ void hand_in(u64 hits, RunningSum& running, u64& sum) {
  atomicAdd(&running.hits, hits);
  __threadfence();
  if (atomicInc(&running.blocks, gridDim.x - 1) != gridDim.x - 1) return;
  __threadfence();
  sum = atomicExch(&running.hits, 0);
}

// The one kernel for every sampler: it generates, tests and counts. blockIdx.y is the replicate, whose tiles
// the thread blocks take in turn. A group of points goes through the fast filter, and is counted again in
// integers if the filter is in doubt or the slice ends inside its tile.
template <class Walk>
__global__ void __launch_bounds__(kThreads, Walk::kTuning.resident_blocks)
    count_hits(const __grid_constant__ typename Walk::Key key, const Slice slice, const Workspace workspace) {
  const Walk walk(key, slice.first_replicate + blockIdx.y);
  u64 hits = 0;
  for (u64 tile = slice.begin / kTileSamples + blockIdx.x; tile * kTileSamples < slice.end;
       tile += gridDim.x) {
    const u64 first = tile * kTileSamples;
    const u32 begin = slice.begin > first ? low_word(slice.begin - first) : 0;
    const u32 end = slice.end - first < kTileSamples ? low_word(slice.end - first) : kTileSamples;
    const bool whole = end - begin == kTileSamples;

    typename Walk::Cursor cursor = walk.start(tile);
    u32 tile_hits = 0;
#pragma unroll 1
    for (u32 group = 0; group < kThreadPoints / kGroupPoints; ++group) {
      typename Walk::Cursor before = cursor;
      float scores = 0;
      int converted = 0;
      // A conversion that rounds up runs on the idle special-function unit, and the usual one on the integer
      // unit. The former are evenly spaced.
      const auto convert = [&](u32 word) {
        constexpr int kShare = Walk::kTuning.rounded_up;
        return converted++ * kShare % 4 < kShare ? __uint2float_ru(word) : static_cast<float>(word);
      };
      walk.template visit_group<kGroupPoints>(cursor, group, [&](u32 x, u32 y, u32) {
        const float across = convert(x);
        scores += hit_score(across, convert(y));
      });
      if (whole && is_sure(scores)) [[likely]] {
        tile_hits += static_cast<u32>(scores);
      } else {
        walk.template visit_group<1>(before, group, [&](u32 x, u32 y, u32 offset) {
          tile_hits += begin <= offset && offset < end && is_hit(x, y);
        });
      }
    }
    hits += tile_hits;
  }

  using BlockSum = cub::BlockReduce<u64, kThreads>;
  __shared__ typename BlockSum::TempStorage storage;
  hits = BlockSum(storage).Sum(hits);
  if (threadIdx.x == 0) hand_in(hits, workspace.running[blockIdx.y], workspace.sums[blockIdx.y]);
}

template <class Walk>
HitCounter counter_for(const Sampling& sampling, int multiprocessors) {
  const u32 blocks = multiprocessors * kBlocksPerMultiprocessor;
  const auto launch = [key = Walk::key(sampling), blocks](const Slice& slice, const Workspace& workspace) {
    const u64 tiles = divide_up(slice.end, kTileSamples) - slice.begin / kTileSamples;
    const dim3 grid(std::clamp<u64>(blocks / slice.replicates, 1, tiles), slice.replicates);
    count_hits<Walk><<<grid, kThreads, 0, workspace.stream>>>(key, slice, workspace);
    return cudaGetLastError();
  };
  return {launch, Walk::kTuning.rate * multiprocessors};
}

}  // namespace

HitCounter make_hit_counter(const Sampling& sampling, int multiprocessors) {
  switch (sampling.sampler) {
    case Sampler::kPhilox: return counter_for<PhiloxWalk>(sampling, multiprocessors);
    case Sampler::kCurand: return counter_for<CurandWalk>(sampling, multiprocessors);
    case Sampler::kSfc32: return counter_for<Sfc32Walk>(sampling, multiprocessors);
    case Sampler::kMrg31k3p: return counter_for<Mrg31k3pWalk>(sampling, multiprocessors);
    case Sampler::kSobol: return counter_for<SobolWalk>(sampling, multiprocessors);
    case Sampler::kLattice: return counter_for<LatticeWalk>(sampling, multiprocessors);
  }
  __builtin_unreachable();
}

}  // namespace mcpi::gpu
