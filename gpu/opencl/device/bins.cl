// The kernel that counts a model's rows into bins, as Binning::add does. The grid is stretches of
// kBinnedPoints by binnings by replicates. The source that includes this defines Real.
#pragma once

#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable
#pragma OPENCL FP_CONTRACT OFF

#include "core/bins/digits.h"
#include "core/bins/rules.h"
#include "gpu/opencl/device/launch.h"

// A work-group keeps a binning's first sums in local memory, in half of the least that a device may have.
enum { kCounters = 4096 };

// A counter holds the low 32 bits of a signed sum. What overflows goes on to the replicate's word.
MCPI_PORTABLE void add_to_sum(__local u32* counters, __global u64* sums, u32 sum, int amount) {
  long rest = amount;
  if (sum < kCounters) {
    const long total = (int)atomic_add(counters + sum, (u32)amount) + rest;
    rest = total - (int)total;
  }
  if (rest != 0) atom_add(sums + sum, (u64)rest);
}

MCPI_PORTABLE void add_digits(__local u32* counters, __global u64* sums, u32 first_limb, const Digits digits,
                              int count) {
  MCPI_UNROLL
  for (int k = 0; k < count; ++k) {
    if (digits.digit[k] != 0) add_to_sum(counters, sums, first_limb + digits.top - k, digits.digit[k]);
  }
}

MCPI_PORTABLE u32 place(const BinsOfResult own, __global const double* rule, u64 point, double value,
                        __global u64* ends) {
  if (own.is_even) return even_bin(*(__global const EvenRule*)rule, value, own.bins);
  const QuantileRule quantile = *(__global const QuantileRule*)rule;
  const u32 bin = quantile_bin(quantile, value, own.bins, is_early(quantile, point));
  if (has_ends(bin, own.bins)) {
    atom_max(ends + 2 * bin, ~ordered_bits(value));
    atom_max(ends + 2 * bin + 1, ordered_bits(value));
  }
  return bin;
}

MCPI_KERNEL(kMostItems)
count_bins(const Launch launch, MCPI_READ(Real) rows, MCPI_READ(double) values,
           MCPI_READ(BinsOfResult) binnings, __global u64* words) {
  __local u32 counters[kCounters];
  const u32 first = get_group_id(0) * kBinnedPoints;
  const u32 end = min(first + kBinnedPoints, low_word(launch.end - launch.begin));
  const BinsOfResult none = {0};
  const BinsOfResult own = first < end ? binnings[get_group_id(1)] : none;
  words += get_group_id(2) * own.replicate_words;
  __global u64* sums = words + own.first_sum;
  const u32 held = min(own.bins * own.sums_of_a_bin, (u32)kCounters);

  for (u32 i = get_local_id(0); i < held; i += kMostItems) counters[i] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (u32 i = first + get_local_id(0); i < end; i += kMostItems) {
    const double weight = own.weight < 0 ? 1 : rows[row_start(launch, own.weight) + i];
    if (!(fabs(weight) > 0)) continue;
    const double value = rows[row_start(launch, own.result) + i];
    const u32 count =
        own.sums_of_a_bin * place(own, values + own.rule + 1, launch.begin + i, value, words + own.first_end);
    add_to_sum(counters, sums, count, 1);
    if (own.weight < 0) continue;
    const double scaled = scaled_weight(weight, values[own.rule]);
    add_digits(counters, sums, count + 1, digits_of(scaled, kWeightFractionLimbs, kWeightLimbs),
               kWeightDigits);
    add_digits(counters, sums, count + 1 + kWeightLimbs,
               digits_of(scaled * scaled, kSquareFractionLimbs, kSquareLimbs), kSquareDigits);
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  for (u32 i = get_local_id(0); i < held; i += kMostItems) {
    if (counters[i] != 0) atom_add(sums + i, (u64)(long)(int)counters[i]);
  }
}
