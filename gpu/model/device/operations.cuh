// The instructions of model/ir/op.h that take more than an operator or a function of CUDA's own.
//
// The generated source defines Real, kDimension, kOwnDimension, kWidth, kLeafLanes, kBlockWarps, kMayLeave
// and MCPI_COMPACT before it includes any file of this folder.
#pragma once

#include "gpu/model/device/launch.h"

// A large program calls what a small one inlines, which bounds the time to compile it.
#if MCPI_COMPACT
#define MCPI_COSTLY __device__ __noinline__
#else
#define MCPI_COSTLY __device__ __forceinline__
#endif

namespace mcpi::gpu::op {

template <class T>
MCPI_PORTABLE T unless_nan(T a, T b, T answer) {
  return a != a || b != b ? static_cast<T>(numeric::not_a_number()) : answer;
}

template <class T>
MCPI_PORTABLE T times(T a, T b) {
  return a == 0 || b == 0 ? T{0} : a * b;
}

template <class T>
MCPI_PORTABLE T min(T a, T b) {
  return a < b || a != a ? a : b;
}

template <class T>
MCPI_PORTABLE T max(T a, T b) {
  return a > b || a != a ? a : b;
}

template <class T>
MCPI_PORTABLE T select(T condition, T chosen, T other) {
  return unless_nan(condition, condition, condition != 0 ? chosen : other);
}

// For indices and loop bounds. CUDA's pow may miss a whole number by an ulp, where the host's does not.
MCPI_COSTLY double whole_pow(double base, double exponent) {
  if (base != floor(base) || exponent != floor(exponent)) return pow(base, exponent);
  const double power = rint(pow(base, fabs(exponent)));
  return exponent < 0 ? 1 / power : power;
}

// Likewise: CUDA's log2(8) is an ulp below 3.
MCPI_COSTLY double whole_log2(double a) {
  int exponent = 0;
  return frexp(a, &exponent) == 0.5 ? exponent - 1 : log2(a);
}

MCPI_PORTABLE Real index(Real a, int size) {
  return a >= 1 && a <= size && a == floor(a) ? a - 1 : static_cast<Real>(numeric::not_a_number());
}

// The checker proved the index in range with the host's arithmetic. A stray address would end every job on
// the device, so that proof is not relied on.
MCPI_PORTABLE u32 within(int index, u32 size) { return numeric::smaller(static_cast<u32>(index), size - 1); }

template <class T>
__device__ __forceinline__ T near_value(const ModelLaunch& launch, u32 position) {
  if constexpr (numeric::kIsDouble<T>) {
    return launch.near_values[position];
  } else {
    return launch.near_single_values[position];
  }
}

template <class T>
__device__ __forceinline__ T value(const ModelLaunch& launch, u32 position) {
  if constexpr (numeric::kIsDouble<T>) {
    return __ldg(launch.values + position);
  } else {
    return __ldg(launch.single_values + position);
  }
}

// Writable tables, for each of the kWidth samples that a thread evaluates together. This one stays in
// registers if its loops are unrolled.
template <int kSize>
struct ThreadTable {
  static constexpr int kCells = kSize;
  Real cells[kWidth][kSize];

  __device__ Real& at(u32 cell, int sample) { return cells[sample][cell]; }
};

// Cells kOffset and up, of the kAllCells that each sample has in `ModelLaunch::cells`.
template <int kSize, int kOffset, int kAllCells>
struct MemoryTable {
  static constexpr int kCells = kSize;
  Real* cells;

  __device__ explicit MemoryTable(const ModelLaunch& launch) {
    const u64 block = blockIdx.y * gridDim.x + blockIdx.x;
    cells = static_cast<Real*>(launch.cells) + (block * kAllCells + kOffset) * kWidth * kWarp + threadIdx.x;
  }

  __device__ Real& at(u32 cell, int sample) { return cells[(cell * kWidth + sample) * kWarp]; }
};

// For an index that varies, and so may be NaN.
template <class Table>
__device__ __forceinline__ void store(Table& table, int sample, Real index, Real value) {
  if (index == index) {
    table.at(within(static_cast<int>(index), Table::kCells), sample) = value;
  } else {
#pragma unroll 1
    for (u32 cell = 0; cell < Table::kCells; ++cell) table.at(cell, sample) = index;
  }
}

}  // namespace mcpi::gpu::op
