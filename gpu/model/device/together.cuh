// Operations on all of a thread's samples at once.
#pragma once

#include "gpu/model/device/operations.cuh"
#include "gpu/model/device/quick_math.h"

namespace mcpi::gpu::op {

// The operand of one of a thread's samples. One that is uniform serves them all.
template <class T>
__device__ __forceinline__ const T& of_sample(const T& operand, int /*sample*/) {
  return operand;
}

template <class T>
__device__ __forceinline__ T of_sample(const T (&operand)[kWidth], int sample) {
  return operand[sample];
}

// For kLeave. A warp leaves as one: its lanes trade Sobol words and powers of two, and one that left early
// would only wait for the rest.
__device__ __forceinline__ bool warp_has_left(bool running) { return !__any_sync(~0U, running); }

template <class Operation, class... Operands>
__device__ __noinline__ Real slowly(Operands... operands) {
  return Operation::slow(operands...);
}

template <class Operation, class... Operands>
__device__ __noinline__ Real alone(Operands... operands) {
  const Quick<Real> quick = Operation::quick(operands...);
  return quick.valid ? quick.value : Operation::slow(operands...);
}

// Runs an operation on all of a thread's samples. Its `quick` form has no branch, so the samples' steps
// interleave and share their constants, and one branch at the end sends the rare operands to its `slow` form.
template <class Operation, class... Operands>
__device__ __forceinline__ void together(Real (&out)[kWidth], const Operands&... operands) {
  if constexpr (MCPI_COMPACT) {
    for (int i = 0; i < kWidth; ++i) out[i] = alone<Operation>(of_sample(operands, i)...);
  } else {
    bool valid[kWidth];
    bool all_valid = true;
#pragma unroll
    for (int i = 0; i < kWidth; ++i) {
      const Quick<Real> quick = Operation::quick(of_sample(operands, i)...);
      out[i] = quick.value;
      valid[i] = quick.valid;
      all_valid = all_valid && quick.valid;
    }
    if (all_valid) [[likely]]
      return;
#pragma unroll
    for (int i = 0; i < kWidth; ++i) {
      if (!valid[i]) out[i] = slowly<Operation>(of_sample(operands, i)...);
    }
  }
}

template <class T>
struct Divide {
  __device__ __forceinline__ static Quick<T> quick(T a, T b) { return quick_quotient(a, b); }
  __device__ static T slow(T a, T b) { return a / b; }
};

__device__ const PowersOfTwo kPowersOfTwo;

template <class T>
struct Exp {
  __device__ __forceinline__ static Quick<T> quick(T a) {
    if constexpr (numeric::kIsDouble<T>) {
      // Each lane holds one entry of the table.
      return quick_exp(a, [](u32 k) { return __shfl_sync(~0U, kPowersOfTwo.bits[threadIdx.x], k); });
    } else {
      return quick_exp(a);
    }
  }
  __device__ static T slow(T a) { return exp(a); }
};

// These are for single precision alone.
template <class T>
struct Sqrt {
  __device__ __forceinline__ static Quick<T> quick(T a) { return quick_root(a); }
  __device__ static T slow(T a) { return sqrt(a); }
};

template <class T>
struct Sin {
  __device__ __forceinline__ static Quick<T> quick(T a) { return quick_sine<0>(a); }
  __device__ static T slow(T a) { return sin(a); }
};

template <class T>
struct Cos {
  __device__ __forceinline__ static Quick<T> quick(T a) { return quick_sine<1>(a); }
  __device__ static T slow(T a) { return cos(a); }
};

}  // namespace mcpi::gpu::op
