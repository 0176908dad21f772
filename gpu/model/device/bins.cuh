// How a warp counts a leaf's samples into its replicate's bins.
//
// The generated source defines kBinnings, kBinningCount, kCounters, kBinSums and kBinWords before it includes
// this.
#pragma once

#include "gpu/model/device/launch.h"

namespace mcpi::gpu {

class Binner {
 public:
  // For the leaf that starts at the point `first`.
  __device__ __forceinline__ Binner(const ModelLaunch& launch, u64 first) : launch_(launch), first_(first) {
    if constexpr (kCounters > 0) {
      for (u32 i = threadIdx.x; i < kCounters; i += kWarp) counters()[i] = 0;
      __syncwarp();
    }
  }

  // value_of(sample, result) is of this lane's samples. The rest is as for Columns.
  template <class ValueOf, class OffsetOf>
  __device__ __forceinline__ void add(ValueOf value_of, OffsetOf offset_of, u32 count) const {
    for_each_binning([&](const PlacedBinning& binning) {
      const double* all =
          binning.rule + binning.values() <= kNearValues ? launch_.near_values : launch_.values;
      double values[kWidth];
      double weights[kWidth];
      u32 left = 0;  // A bit for each sample.
#pragma unroll
      for (int sample = 0; sample < kWidth; ++sample) {
        values[sample] = value_of(sample, binning.result);
        weights[sample] = binning.is_weighted() ? value_of(sample, binning.weight) : 1;
        const bool is_in_leaf = offset_of(threadIdx.x, sample) < count;
        const u32 counter = max(counter_for(binning, all, values[sample]), is_in_leaf ? 0 : kNoCounter);
        if (binning.first_counter >= 0) atomicAdd(counters() + counter, 1);
        const bool may_miss = binning.first_counter < 0 || !binning.is_even();
        left |= u32{may_miss && is_in_leaf && counter == kNoCounter} << sample;
      }
      for (; left != 0; left &= left - 1) {
        const int sample = __ffs(left) - 1;
        add_plainly(binning, all, first_ + offset_of(threadIdx.x, sample), pick(values, sample),
                    pick(weights, sample));
      }
      __syncwarp();  // Or the lanes would take turns to run the next samples.
    });
  }

  __device__ __forceinline__ void write() const {
    if constexpr (kCounters > 0) {
      __syncwarp();
      for_each_binning([&](const PlacedBinning& binning) {
        for (u32 i = threadIdx.x; binning.first_counter >= 0 && i < binning.counters(); i += kWarp) {
          const u32 count = counters()[binning.first_counter + i];
          if (count != 0) words(1).add(binning.sum_of(binning.bin_of_counter(i)), count);
        }
      });
      __syncwarp();
    }
  }

 private:
  // Up to here, each binning has code of its own, in which its fields are constants.
  static constexpr int kMostUnrolled = 8;

  // A spare one, so that counting needs no branch.
  static constexpr u32 kNoCounter = kCounters;

  struct Words {
    unsigned long long* all;
    u32 times;

    __device__ void add(u32 sum, u64 amount) const { atomicAdd(all + sum, amount * times); }
    __device__ void raise(u32 end, u64 to) const { atomicMax(all + kBinSums + end, to); }
  };

  __device__ __forceinline__ Words words(u32 times) const {
    return {launch_.bins + u64{blockIdx.y} * kBinWords, times};
  }

  __device__ __forceinline__ static u32* counters() {
    __shared__ u32 all[kNoCounter + 1];
    return all;
  }

  // An index would put them in memory.
  __device__ __forceinline__ static double pick(const double (&all)[kWidth], int sample) {
    double picked = all[0];
#pragma unroll
    for (int i = 1; i < kWidth; ++i) picked = sample == i ? all[i] : picked;
    return picked;
  }

  // A pilot's launch has no bins, and nor has one that only looks for extremes.
  template <class Visit>
  __device__ __forceinline__ void for_each_binning(Visit visit) const {
    if constexpr (kBinningCount > kMostUnrolled) {
#pragma unroll 1
      for (int i = 0; launch_.bins != nullptr && i < kBinningCount; ++i) visit(kBinnings[i]);
    } else if constexpr (kBinningCount > 0) {
      if (launch_.bins != nullptr) unrolled<0>(visit);
    }
  }

  template <int kIndex, class Visit>
  __device__ __forceinline__ static void unrolled(Visit visit) {
    constexpr PlacedBinning kBinning = kBinnings[kIndex];
    visit(kBinning);
    if constexpr (kIndex + 1 < kBinningCount) unrolled<kIndex + 1>(visit);
  }

  __device__ __forceinline__ u32 counter_for(const PlacedBinning& binning, const double* all,
                                             double value) const {
    if (binning.first_counter < 0) return kNoCounter;
    const u32 first = binning.first_counter;
    if (binning.is_even()) return first + binning.even_rule(all).bin_of(value, binning.bins);
    const QuantileRule rule = binning.quantile_rule(all);
    const bool late = !rule.is_early(first_);
    u32 counter = value == rule.centre ? first + 1 : kNoCounter;
    counter = late & (value > rule.near_high) ? first + 2 : counter;
    return late & (value < rule.near_low) ? first : counter;
  }

  // Lanes with the same value add as one, or an atom would make them all wait at one address.
  __device__ __forceinline__ void add_plainly(const PlacedBinning& binning, const double* all, u64 point,
                                              double value, double weight) const {
    u32 alike = 1 << threadIdx.x;
    if (!binning.is_weighted() && (binning.is_even() || !binning.quantile_rule(all).is_early(first_)))
      alike = __match_any_sync(__activemask(), value);
    const Words own = words(__popc(alike));
    if (threadIdx.x + 1 == __ffs(alike)) binning.add(all, point, value, weight, own);
  }

  const ModelLaunch& launch_;
  u64 first_;
};

}  // namespace mcpi::gpu
