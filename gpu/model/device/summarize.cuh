// The kernel for every sampler, and every model but a wide one: it samples, evaluates and reduces.
#pragma once

#include "gpu/model/device/bins.cuh"
#include "gpu/model/device/columns.cuh"
#include "gpu/model/device/draws.cuh"
#include "gpu/model/device/points.cuh"

namespace mcpi::gpu {

// For this thread's samples in the leaf that starts at the point `first`.
template <int kResults, class Outputs, class OffsetOf>
__device__ __forceinline__ void write_rows(const ModelLaunch& launch, u64 first, const Outputs& outputs,
                                           OffsetOf offset_of, u32 count) {
  const u64 first_row = blockIdx.y * (launch.end - launch.begin) + first - launch.begin;
#pragma unroll
  for (int sample = 0; sample < kWidth; ++sample) {
    const u32 offset = offset_of(threadIdx.x, sample);
    if (offset >= count) continue;
#pragma unroll
    for (int i = 0; i < kResults; ++i) launch.rows[(first_row + offset) * kResults + i] = outputs[sample][i];
  }
}

// evaluate(points, outputs) runs the program on a thread's samples. For each it writes the results, and then
// the two results of each pair. Lanes past the end of a leaf run it too, so that the warp stays together.
//
// Which lane adds which value, and in what order, follows from a sample's place in its leaf. So a leaf's bits
// do not depend on the grid.
//
// Any change here may alter which of a model's products the compiler fuses, and so its last bits. That is why
// only a kernel for rows, or for a model with a pilot, has a branch that writes them.
template <class Points, int kResults, int kPairs, bool kRows, class Evaluate>
__device__ __forceinline__ void summarize_leaves(const ModelLaunch& launch, Evaluate evaluate) {
  constexpr u32 kWarpLeaves = kWarp / kLeafLanes;
  // From a shuffle, the compiler knows that it is the same in all lanes.
  const u32 warp =
      kBlockWarps == 1 ? blockIdx.x : blockIdx.x * kBlockWarps + __shfl_sync(~0U, threadIdx.y, 0);
#pragma unroll 1
  for (u32 before = warp * kWarpLeaves; before < launch.leaves;
       before += gridDim.x * kBlockWarps * kWarpLeaves) {
    const u32 leaf = before + (kWarpLeaves == 1 ? 0 : threadIdx.x / kLeafLanes);
    const bool exists = kWarpLeaves == 1 || leaf < launch.leaves;
    const u64 first = launch.begin + u64{leaf} * launch.leaf_samples;
    const u32 count = exists ? low_word(numeric::smaller<u64>(launch.end - first, launch.leaf_samples)) : 0;
    Points points(launch, first);
    Columns<ResultColumn, kResults> results;
    Columns<PairColumn, kPairs> pairs;
    const Binner bins(launch, first);

#pragma unroll 1
    for (u32 step = 0; step < Points::steps(launch, count); ++step) {
      Real outputs[kWidth][kResults + 2 * kPairs];
      points.start(step);
      evaluate(points, outputs);
      const auto offset_of = [&](u32 lane, u32 sample) { return points.offset(launch, step, lane, sample); };
      if constexpr (kRows) {
        if (launch.rows != nullptr) write_rows<kResults>(launch, first, outputs, offset_of, count);
      }
      results.add([&](int sample, int input) { return outputs[sample][input]; }, offset_of, count);
      pairs.add([&](int sample, int input) { return outputs[sample][kResults + input]; }, offset_of, count);
      bins.add([&](int sample, int result) { return outputs[sample][result]; }, offset_of, count);
    }
    bins.write();

    const u64 earlier_leaves = u64{blockIdx.y} * launch.leaves;
    results.write(first, launch.results + earlier_leaves * kResults + leaf, launch.leaves, exists);
    pairs.write(first, launch.pairs + earlier_leaves * kPairs + leaf, launch.leaves, exists);
  }
}

}  // namespace mcpi::gpu
