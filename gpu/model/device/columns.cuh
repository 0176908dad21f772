// How a warp gathers the moments of a leaf. A column is a result, or a pair of results.
#pragma once

#include "core/moments/accumulator.h"
#include "gpu/model/device/launch.h"

namespace mcpi::gpu {

class ResultColumn {
 public:
  static constexpr int kInputs = 1;
  using Summary = Moments;

  __device__ __forceinline__ void add(Real value, Real /*unused*/, u32 offset) {
    accumulator_.add(value, 0);
    if (!isfinite(value)) first_not_finite_ = min(first_not_finite_, offset);
  }

  __device__ __forceinline__ bool try_add(const Real (&values)[kWidth], bool wanted) {
    return accumulator_.try_add(values, wanted);
  }

  __device__ Moments summary(u64 first) const {
    Moments moments = accumulator_.moments();
    if (first_not_finite_ != ~0U) moments.first_not_finite = first + first_not_finite_;
    return moments;
  }

 private:
  Accumulator<Real> accumulator_;
  u32 first_not_finite_ = ~0U;  // The accumulator would need the offsets in rising order.
};

class PairColumn {
 public:
  static constexpr int kInputs = 2;
  using Summary = CoMoments;

  __device__ __forceinline__ void add(Real x, Real y, u32 /*offset*/) {
    pair_.add(x_.add(x, 0), y_.add(y, 0));
  }
  __device__ CoMoments summary(u64 /*first*/) const { return pair_.moments(x_, y_); }

 private:
  Accumulator<Real> x_, y_;
  PairAccumulator pair_;
};

// Merges each lane with those of its leaf that are a multiple of `distance` above it, as a binary tree.
template <class Summary>
__device__ __forceinline__ Summary merge_lanes(Summary summary, u32 distance) {
#pragma unroll 1
  for (; distance < kLeafLanes; distance *= 2) {
    u64 words[sizeof(Summary) / sizeof(u64)];
    memcpy(words, &summary, sizeof(Summary));
    for (u64& word : words) word = __shfl_down_sync(~0U, word, distance);
    Summary later;
    memcpy(&later, words, sizeof(Summary));
    summary = merge(summary, later);
  }
  return summary;
}

// An accumulator takes 15 registers, so no thread could hold one for each of 20 results. Instead the lanes
// trade their values through shared memory, and each gathers one column of a round of up to 32. With fewer
// columns, several lanes share each.
template <class Column, int kColumns>
class Columns {
 public:
  // value_of(sample, input) gives the inputs of each column in turn, for this lane's samples.
  // offset_of(lane, sample) is the place of any sample in the leaf, and those from `count` up are left out.
  template <class ValueOf, class OffsetOf>
  __device__ __forceinline__ void add(ValueOf value_of, OffsetOf offset_of, u32 count) {
    if constexpr (kColumns == 1 && kInputs == 1) {
      Real values[kWidth];
      for (int sample = 0; sample < kWidth; ++sample) values[sample] = value_of(sample, 0);
      // A lane's samples rise, but for any that wrap round from before the leaf.
      const bool all_count = max(offset_of(threadIdx.x, 0), offset_of(threadIdx.x, kWidth - 1)) < count;
      if (columns_[0].try_add(values, all_count)) [[likely]]
        return;
      asm volatile("" : "+r"(count));  // Or the compiler would work out what follows in every step.
      bool any_counts = false;
      for (int sample = 0; sample < kWidth; ++sample) any_counts |= offset_of(threadIdx.x, sample) < count;
      if (!any_counts) return;
#pragma unroll 1
      for (u32 sample = 0; sample < kWidth; ++sample) {
        const u32 offset = offset_of(threadIdx.x, sample);
        if (offset < count) columns_[0].add(values[0], 0, offset);
        for (int i = 1; i < kWidth; ++i) values[i - 1] = values[i];  // An index would put them in memory.
      }
    } else {
#pragma unroll
      for (int sample = 0; sample < kWidth; ++sample) trade(sample, value_of, offset_of, count);
    }
  }

  // Column c goes to summaries[c * stride], if this lane's leaf exists.
  __device__ __forceinline__ void write(u64 first, typename Column::Summary* summaries, u32 stride,
                                        bool exists) const {
    const u32 lane = threadIdx.x % kLeafLanes;
#pragma unroll
    for (int round = 0; round < kRounds; ++round) {
      const auto summary = merge_lanes(columns_[round].summary(first), kRoundColumns);
      const u32 column = round * kRoundColumns + lane;
      if (exists && lane < kRoundColumns && column < kColumns) summaries[u64{column} * stride] = summary;
    }
  }

 private:
  template <class ValueOf, class OffsetOf>
  __device__ __forceinline__ void trade(int sample, ValueOf value_of, OffsetOf offset_of, u32 count) {
    // Padded across the banks.
    __shared__ Real traded[kInputs][min_of(kRoundColumns, kColumns)][kWarp + 1];
    const u32 mine = threadIdx.x % kRoundColumns;
#pragma unroll
    for (int round = 0; round < kRounds; ++round) {
      const int columns = min_of(kRoundColumns, kColumns - round * kRoundColumns);
      __syncwarp();
#pragma unroll
      for (int i = 0; i < columns * kInputs; ++i) {
        traded[i % kInputs][i / kInputs][threadIdx.x] = value_of(sample, round * kRoundColumns * kInputs + i);
      }
      __syncwarp();
#pragma unroll 1
      for (u32 i = 0; i < kRoundColumns; ++i) {
        const u32 lane = threadIdx.x - mine + i;
        const u32 offset = offset_of(lane, sample);
        if (mine < columns && offset < count) {
          columns_[round].add(traded[0][mine][lane], traded[kInputs - 1][mine][lane], offset);
        }
      }
    }
  }

  __device__ static constexpr int min_of(int a, int b) { return a < b ? a : b; }
  __device__ static constexpr int ceiling(int n) { return n <= 1 ? 1 : 2 * ceiling((n + 1) / 2); }

  static constexpr int kInputs = Column::kInputs;
  static constexpr int kRoundColumns = min_of(ceiling(kColumns), kWarp / kInputs);  // A power of two.
  static constexpr int kRounds = (kColumns + kRoundColumns - 1) / kRoundColumns;

  static_assert(kLeafLanes == kWarp || kColumns * kInputs == 1);

  Column columns_[kRounds];
};

// Most models have no pairs.
template <class Column>
struct Columns<Column, 0> {
  template <class ValueOf, class OffsetOf>
  __device__ void add(ValueOf, OffsetOf, u32) {}
  __device__ void write(u64, typename Column::Summary*, u32, bool) const {}
};

}  // namespace mcpi::gpu
