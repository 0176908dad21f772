// The kernels that sum a model's rows. The grid is leaves by columns by replicates, and what they write goes
// by replicate, leaf and column. The order of each sum follows from a sample's place in its leaf.
//
// The source that includes this defines Real, and MCPI_ITEMS, a multiple of kTeams.
#pragma once

#include "gpu/opencl/device/launch.h"

typedef struct LeafSums LeafSums;

enum { kTeams = 16 };

// Values within this power of two of 1 need no unit: their deviations' squares neither overflow nor
// underflow.
enum { kSafePower = sizeof(Sum) == 8 ? 200 : 30, kGreatestPower = sizeof(Sum) == 8 ? 1022 : 126 };

MCPI_PORTABLE u32 leaf_count(const Launch launch) {
  const u32 all = low_word(launch.end - launch.begin);
  return min(all - min((u32)get_group_id(0) * launch.leaf_samples, all), launch.leaf_samples);
}

MCPI_PORTABLE __global const Real* leaf_values(const Launch launch, __global const Real* rows, u32 result) {
  return rows + row_start(launch, result) + get_group_id(0) * launch.leaf_samples;
}

MCPI_PORTABLE u64 own_leaf() { return get_group_id(2) * get_num_groups(0) + get_group_id(0); }

MCPI_PORTABLE LeafSums joined(LeafSums a, const LeafSums b) {
  a.sum += b.sum;
  a.squares += b.squares;
  a.least = b.least < a.least ? b.least : a.least;
  a.greatest = b.greatest > a.greatest ? b.greatest : a.greatest;
  a.nonzero += b.nonzero;
  a.first_not_finite = min(a.first_not_finite, b.first_not_finite);
  return a;
}

// Leaves in parts[0] what the whole work-group brought.
MCPI_PORTABLE void join_all(LeafSums own, __local LeafSums* parts) {
  const u32 item = get_local_id(0);
  parts[item] = own;
  barrier(CLK_LOCAL_MEM_FENCE);
  if (item < kTeams) {
    for (u32 other = item + kTeams; other < MCPI_ITEMS; other += kTeams) own = joined(own, parts[other]);
    parts[item] = own;
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  if (item == 0) {
    for (u32 other = 1; other < kTeams; ++other) own = joined(own, parts[other]);
    parts[0] = own;
  }
  barrier(CLK_LOCAL_MEM_FENCE);
}

// A work-item's share, in units of 2^power about the leaf's first value.
MCPI_PORTABLE LeafSums gather(__global const Real* values, u32 count, int power) {
  const Sum scale = ldexp((Sum)1, -power);
  LeafSums own = {ldexp((Sum)1, power), count > 0 ? values[0] * scale : 0, 0, 0, 0, 0, 0, kNoOffset};
  Real least = INFINITY;
  Real greatest = -INFINITY;
#pragma unroll 8
  for (u32 i = get_local_id(0); i < count; i += MCPI_ITEMS) {
    const Real value = values[i];
    const Sum d = fma((Sum)value, scale, -own.shift);
    own.sum += d;
    own.squares = fma(d, d, own.squares);
    least = value < least ? value : least;
    greatest = value > greatest ? value : greatest;
    own.nonzero += value != 0;
  }
  own.least = least;
  own.greatest = greatest;
  for (u32 i = get_local_id(0); !isfinite(own.sum) && own.first_not_finite == kNoOffset && i < count;
       i += MCPI_ITEMS) {
    if (!isfinite(values[i])) own.first_not_finite = i;
  }
  return own;
}

MCPI_KERNEL(MCPI_ITEMS) sum_results(const Launch launch, MCPI_READ(Real) rows, __global LeafSums* leaves) {
  __local LeafSums parts[MCPI_ITEMS];
  const u32 count = leaf_count(launch);
  __global const Real* values = leaf_values(launch, rows, get_group_id(1));
  join_all(gather(values, count, 0), parts);

  const Sum size = fmax(-parts[0].least, parts[0].greatest);
  const int power = size > 0 ? clamp(ilogb(size), -kGreatestPower, kGreatestPower) : 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  if (abs(power) > kSafePower) join_all(gather(values, count, power), parts);
  if (get_local_id(0) == 0 && count > 0) leaves[own_leaf() * launch.results + get_group_id(1)] = parts[0];
}

// After sum_results, whose units and shifts it takes.
MCPI_KERNEL(MCPI_ITEMS)
sum_pairs(const Launch launch, MCPI_READ(Real) rows, MCPI_READ(LeafSums) leaves, MCPI_READ(int2) pairs,
          __global Sum* products) {
  __local LeafSums parts[MCPI_ITEMS];
  const u32 count = leaf_count(launch);
  LeafSums own = {0};
  if (count > 0) {
    const int2 pair = pairs[get_group_id(1)];
    const LeafSums of_x = leaves[own_leaf() * launch.results + pair.x];
    const LeafSums of_y = leaves[own_leaf() * launch.results + pair.y];
    __global const Real* x = leaf_values(launch, rows, pair.x);
    __global const Real* y = leaf_values(launch, rows, pair.y);
    const Sum scale_x = ldexp((Sum)1, -ilogb(of_x.unit));
    const Sum scale_y = ldexp((Sum)1, -ilogb(of_y.unit));
#pragma unroll 8
    for (u32 i = get_local_id(0); i < count; i += MCPI_ITEMS)
      own.sum = fma(fma((Sum)x[i], scale_x, -of_x.shift), fma((Sum)y[i], scale_y, -of_y.shift), own.sum);
  }
  join_all(own, parts);
  if (get_local_id(0) == 0 && count > 0)
    products[own_leaf() * get_num_groups(1) + get_group_id(1)] = parts[0].sum;
}
