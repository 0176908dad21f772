// The kernel for a model with more results than a warp could hold sums for. Its code does not grow with them.
#pragma once

#include "gpu/model/device/summarize.cuh"

namespace mcpi::gpu {

// Reads what this thread's samples left in memory, in the order of `ModelLaunch::places`.
template <int kCells>
class WideOutputs {
 public:
  __device__ explicit WideOutputs(const ModelLaunch& launch) : launch_(launch), cells_(launch) {}

  __device__ Real& cell(u32 cell, int sample) { return cells_.at(cell, sample); }

  // It chooses an address, so that no branch comes between one load and the next.
  __device__ Real at(u32 output, int sample) {
    const int place = __ldg(launch_.places + output);
    return *(place >= 0 ? &cell(place, sample) : values() + ~place);
  }

 private:
  __device__ const Real* values() const {
    const void* const doubles = launch_.values;
    return static_cast<const Real*>(numeric::kIsDouble<Real> ? doubles : launch_.single_values);
  }

  const ModelLaunch& launch_;
  op::MemoryTable<0, kCells> cells_;
};

// Padded across the banks. Results and pairs take turns with it.
__shared__ Real wide_trade[kWarp][kWarp + 1];

// Gives each lane one column of a step's samples. The columns' inputs are `inputs` outputs from `first` on.
template <class Column, class Outputs, class OffsetOf>
__device__ __forceinline__ Column gather_round(Outputs& outputs, u32 first, u32 inputs, OffsetOf offset_of,
                                               u32 count) {
  const u32 mine = threadIdx.x * Column::kInputs;
  Column column;
#pragma unroll 1
  for (int sample = 0; sample < kWidth; ++sample) {
    __syncwarp();
#pragma unroll 8
    for (u32 i = 0; i < inputs; ++i) wide_trade[i][threadIdx.x] = outputs.at(first + i, sample);
    __syncwarp();
#pragma unroll 1
    for (u32 lane = 0; lane < kWarp; ++lane) {
      const u32 offset = offset_of(lane, sample);
      if (mine < inputs && offset < count) {
        column.add(wide_trade[mine][lane], wide_trade[mine + Column::kInputs - 1][lane], offset);
      }
    }
  }
  return column;
}

// Calls keep(c, column) for each column c of a step, always on the same lane.
template <class Column, int kColumns, class Outputs, class OffsetOf, class Keep>
__device__ __forceinline__ void gather_columns(Outputs& outputs, u32 first_output, OffsetOf offset_of,
                                               u32 count, Keep keep) {
  constexpr int kRoundColumns = kWarp / Column::kInputs;
#pragma unroll 1
  for (int done = 0; done < kColumns; done += kRoundColumns) {
    const u32 columns = numeric::smaller(kColumns - done, kRoundColumns);
    const Column column = gather_round<Column>(outputs, first_output + done * Column::kInputs,
                                               columns * Column::kInputs, offset_of, count);
    if (threadIdx.x < columns) keep(done + threadIdx.x, column);
  }
}

// As summarize_leaves, but evaluate(points, outputs) leaves a sample's results among its kCells in memory,
// and each step is merged into the leaf's moments where they lie.
template <class Points, int kResults, int kPairs, bool kRows, int kCells, class Evaluate>
__device__ __forceinline__ void summarize_wide_leaves(const ModelLaunch& launch, Evaluate evaluate) {
  WideOutputs<kCells> outputs(launch);
#pragma unroll 1
  for (u32 leaf = blockIdx.x; leaf < launch.leaves; leaf += gridDim.x) {
    const u64 first = launch.begin + u64{leaf} * launch.leaf_samples;
    const u32 count = low_word(numeric::smaller<u64>(launch.end - first, launch.leaf_samples));
    Points points(launch, first);
    const Binner bins(launch, first);

#pragma unroll 1
    for (u32 step = 0; step < Points::steps(launch, count); ++step) {
      points.start(step);
      evaluate(points, outputs);
      const auto offset_of = [&](u32 lane, u32 sample) { return points.offset(launch, step, lane, sample); };
      const auto merge_into = [&](auto* summaries, u64 columns) {
        return [&, summaries, columns](u32 c, const auto& column) {
          auto& summary = summaries[(blockIdx.y * columns + c) * launch.leaves + leaf];
          summary = step == 0 ? column.summary(first) : merge(summary, column.summary(first));
        };
      };
      gather_columns<ResultColumn, kResults>(outputs, 0, offset_of, count,
                                             merge_into(launch.results, kResults));
      gather_columns<PairColumn, kPairs>(outputs, kResults, offset_of, count,
                                         merge_into(launch.pairs, kPairs));
      bins.add([&](int sample, int result) { return outputs.at(result, sample); }, offset_of, count);

      for (int sample = 0; kRows && launch.rows != nullptr && sample < kWidth; ++sample) {
        const u32 offset = offset_of(threadIdx.x, sample);
        const u64 row = blockIdx.y * (launch.end - launch.begin) + first - launch.begin + offset;
#pragma unroll 4
        for (u32 i = 0; offset < count && i < kResults; ++i)
          launch.rows[row * kResults + i] = outputs.at(i, sample);
      }
    }
    bins.write();
  }
}

}  // namespace mcpi::gpu
