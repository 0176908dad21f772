// The instructions of model/program.h that take more than an operator or a function of CUDA's own.
//
// The generated source defines Real, kDimension and MCPI_COMPACT before it includes any file of this folder.
#pragma once

#include "core/distributions.h"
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

MCPI_PORTABLE Real index(Real a, int size) {
  return a >= 1 && a <= size && a == floor(a) ? a - 1 : static_cast<Real>(numeric::not_a_number());
}

// The checker proved the index in range with the host's arithmetic. A stray address would end every job on
// the device, so that proof is not relied on.
MCPI_PORTABLE u32 within(int index, u32 size) { return numeric::smaller(static_cast<u32>(index), size - 1); }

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
template <int kSize, int kWidth>
struct ThreadTable {
  static constexpr int kCells = kSize;
  Real cells[kWidth][kSize];

  __device__ Real& at(u32 cell, int sample) { return cells[sample][cell]; }
};

// Cells kOffset and up, of the kAllCells that each sample has in `ModelLaunch::cells`.
template <int kSize, int kWidth, int kOffset, int kAllCells>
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

MCPI_COSTLY Real draw_exponential(u32 word) { return standard_exponential<Real>(word); }

__device__ __forceinline__ Real draw_integer(double count, u32 word) {
  return static_cast<Real>(floor(count * standard_uniform<double>(word)));
}

// Templates, so that only the programs that use them pay to compile them.
template <class T>
__device__ __noinline__ T draw_poisson(T mean, u32 word) {
  return poisson(mean, word);
}

template <class T>
MCPI_COSTLY T draw_fixed_poisson(const u32* tables, u32 draw, double mean, u32 word) {
  const u32 start = __ldg(tables + draw);
  return start != 0 ? poisson_from_table<T>(tables + start, word) : static_cast<T>(draw_poisson(mean, word));
}

template <class T>
__device__ __noinline__ T normal_in_tail(u32 word) {
  return NormalCell<T>(word).in_tail();
}

template <class T>
__device__ __noinline__ T normal_anywhere(u32 word) {
  return standard_normal<T>(word);
}

// An instruction can hold a float but not a double, which takes two more unless it is in constant memory.
__constant__ auto kNormalCentre = fits::normal_centre(double{});

__device__ __forceinline__ float in_centre(const NormalCell<float>& cell) { return cell.in_centre(); }
__device__ __forceinline__ double in_centre(const NormalCell<double>& cell) {
  return cell.x * kNormalCentre(cell.q);
}

// With no branch between them, the samples' polynomials interleave.
template <int kWidth>
__device__ __forceinline__ void draw_normals(const u32 (&words)[kWidth], Real (&normals)[kWidth]) {
  if constexpr (MCPI_COMPACT) {
    for (int i = 0; i < kWidth; ++i) normals[i] = normal_anywhere<Real>(words[i]);
  } else {
    bool central = true;
    for (int i = 0; i < kWidth; ++i) {
      const NormalCell<Real> cell(words[i]);
      normals[i] = in_centre(cell);
      central &= cell.central();
    }
    if (central) [[likely]]
      return;
    for (int i = 0; i < kWidth; ++i) {
      if (!NormalCell<Real>(words[i]).central()) normals[i] = normal_in_tail<Real>(words[i]);
    }
  }
}

}  // namespace mcpi::gpu::op
