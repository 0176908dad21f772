// The one kernel for every model and sampler: it samples, evaluates and reduces.
#pragma once

#include "gpu/model/device/columns.cuh"
#include "gpu/model/device/draws.cuh"
#include "gpu/model/device/points.cuh"

namespace mcpi::gpu {

// evaluate(points, outputs) runs the program on a thread's samples. For each it writes the results, and then
// the two results of each pair. Lanes past the end of a leaf run it too, so that the warp stays together.
//
// Which lane adds which value, and in what order, follows from a sample's place in its leaf. So a leaf's bits
// do not depend on the grid.
template <class Points, int kResults, int kPairs, class Evaluate>
__device__ __forceinline__ void summarize_leaves(const ModelLaunch& launch, Evaluate evaluate) {
#pragma unroll 1
  for (u32 leaf = blockIdx.x; leaf < launch.leaves; leaf += gridDim.x) {
    const u64 first = launch.begin + u64{leaf} * launch.leaf_samples;
    const u32 count = low_word(numeric::smaller<u64>(launch.end - first, launch.leaf_samples));
    const LeafRows rows{launch, leaf};
    Points points(launch, first);
    Columns<ResultColumn, kResults> results;
    Columns<PairColumn, kPairs> pairs;

#pragma unroll 1
    for (u32 step = 0; step < Points::steps(launch, count); ++step) {
      Real outputs[kWidth][kResults + 2 * kPairs];
      points.start(step);
      evaluate(points, outputs);
      const auto offset_of = [&](u32 lane, u32 sample) { return Points::offset(launch, step, lane, sample); };
      results.add([&](int sample, int input) { return outputs[sample][input]; }, offset_of, count, rows);
      pairs.add([&](int sample, int input) { return outputs[sample][kResults + input]; }, offset_of, count,
                rows);
    }

    const u64 earlier_leaves = u64{blockIdx.y} * launch.leaves;
    results.write(first, launch.results + earlier_leaves * kResults + leaf, launch.leaves);
    pairs.write(first, launch.pairs + earlier_leaves * kPairs + leaf, launch.leaves);
  }
}

}  // namespace mcpi::gpu
