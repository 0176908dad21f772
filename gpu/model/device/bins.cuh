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
      if (binning.is_weighted()) {
        add_weighted(binning, all, value_of, offset_of, count);
        return;
      }
      double values[kWidth];
      u32 left = 0;  // A bit for each sample.
#pragma unroll
      for (int sample = 0; sample < kWidth; ++sample) {
        values[sample] = value_of(sample, binning.result);
        const bool is_in_leaf = offset_of(threadIdx.x, sample) < count;
        const u32 counter = max(counter_for(binning, all, values[sample]), is_in_leaf ? 0 : kNoCounter);
        if (binning.first_counter >= 0) atomicAdd(counters() + counter, 1);
        const bool may_miss = binning.first_counter < 0 || !binning.is_even();
        left |= u32{may_miss && is_in_leaf && counter == kNoCounter} << sample;
      }
      for (; left != 0; left &= left - 1) {
        const int sample = __ffs(left) - 1;
        add_plainly(binning, all, first_ + offset_of(threadIdx.x, sample), pick(values, sample));
      }
      __syncwarp();  // Or the lanes would take turns to run the next samples.
    });
  }

  __device__ __forceinline__ void write() const {
    if constexpr (kCounters > 0) {
      __syncwarp();
      for_each_binning([&](const PlacedBinning& binning) {
        for (u32 i = threadIdx.x; binning.first_counter >= 0 && i < binning.counters(); i += kWarp) {
          const auto held = static_cast<int>(counters()[binning.first_counter + i]);
          if (held != 0) words(1).add(binning.sum_of_counter(i), static_cast<u64>(held));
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

  // A counter holds the low 32 bits of a signed sum. What overflows goes on to the replicate's word, which is
  // once in sixteen digits or more.
  struct CountedWords : Words {
    const PlacedBinning& binning;

    __device__ __forceinline__ void add(u32 sum, u64 amount) const {
      if (binning.first_counter >= 0) {
        const u32 counter = binning.first_counter + binning.counter_of_sum(sum);
        const auto before = static_cast<int>(atomicAdd(counters() + counter, low_word(amount)));
        const u64 total = before + amount;
        amount = total - static_cast<int>(total);
      }
      if (amount != 0) Words::add(sum, amount);
    }
  };

  __device__ __forceinline__ Words words(u32 times) const {
    const u64 copy = blockIdx.y * launch_.bin_copies + (blockIdx.x & (launch_.bin_copies - 1));
    return {launch_.bins + copy * kBinWords, times};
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
    if (binning.is_even()) return first + even_bin(binning.even_rule(all), value, binning.bins);
    const QuantileRule rule = binning.quantile_rule(all);
    const bool late = !is_early(rule, first_);
    u32 counter = value == rule.centre ? first + 1 : kNoCounter;
    counter = late & (value > rule.near_high) ? first + 2 : counter;
    return late & (value < rule.near_low) ? first : counter;
  }

  template <class ValueOf, class OffsetOf>
  __device__ __forceinline__ void add_weighted(const PlacedBinning& binning, const double* all,
                                               ValueOf value_of, OffsetOf offset_of, u32 count) const {
    double values[kWidth];
    double weights[kWidth];
#pragma unroll
    for (int sample = 0; sample < kWidth; ++sample) {
      values[sample] = value_of(sample, binning.result);
      weights[sample] = value_of(sample, binning.weight);
    }
    const CountedWords own{words(1), binning};
#pragma unroll 1
    for (int sample = 0; sample < kWidth; ++sample) {
      const u32 offset = offset_of(threadIdx.x, sample);
      if (offset < count) binning.add(all, first_ + offset, pick(values, sample), pick(weights, sample), own);
      __syncwarp();
    }
  }

  // Lanes with the same value add as one, or an atom would make them all wait at one address.
  __device__ __forceinline__ void add_plainly(const PlacedBinning& binning, const double* all, u64 point,
                                              double value) const {
    u32 alike = 1 << threadIdx.x;
    if (binning.is_even() || !is_early(binning.quantile_rule(all), first_))
      alike = __match_any_sync(__activemask(), value);
    const Words own = words(__popc(alike));
    if (threadIdx.x + 1 == __ffs(alike)) binning.add(all, point, value, 1, own);
  }

  const ModelLaunch& launch_;
  u64 first_;
};

}  // namespace mcpi::gpu
