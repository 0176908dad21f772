// The draws and functions of core/distributions.h that work in double, and are too long to inline.
//
// They are templates, so that only the programs that use them pay to compile them. Each draw has its row's
// name, and all take the same operands.
#pragma once

#include "core/distributions.h"

namespace mcpi::gpu::op {

template <class T>
__device__ __noinline__ T draw_gamma(double shape, double /*b*/, u32 word) {
  return static_cast<T>(gamma_quantile(shape, tails_of(word)));
}

template <class T>
__device__ __noinline__ T draw_beta(double a, double b, u32 word) {
  return static_cast<T>(beta_quantile(a, b, tails_of(word)));
}

template <class T>
__device__ __noinline__ T draw_student_t(double freedom, double /*b*/, u32 word) {
  return static_cast<T>(student_t_quantile(freedom, tails_of(word)));
}

template <class T>
__device__ __noinline__ T draw_truncated_normal(double low, double high, u32 word) {
  return static_cast<T>(truncated_normal_from_mode(low, high, tails_of(word)));
}

template <class T>
__device__ __noinline__ T draw_binomial(double n, double p, u32 word) {
  return static_cast<T>(binomial_quantile(n, p, tails_of(word)));
}

template <class T>
__device__ __noinline__ T draw_negative_binomial(double successes, double p, u32 word) {
  return static_cast<T>(negative_binomial_quantile(successes, p, tails_of(word)));
}

template <class T>
__device__ __noinline__ T t_cdf(T x, T freedom) {
  return static_cast<T>(mcpi::t_cdf(x, freedom));
}

template <class T>
__device__ __noinline__ T t_inv(T p, T freedom) {
  return static_cast<T>(mcpi::t_inv(p, freedom));
}

template <class T>
__device__ __noinline__ T digamma(T x) {
  return static_cast<T>(mcpi::digamma(x));
}

template <class T>
__device__ __noinline__ T trigamma(T x) {
  return static_cast<T>(mcpi::trigamma(x));
}

template <class T>
__device__ __noinline__ T lbeta(T a, T b) {
  return static_cast<T>(log_beta(a, b));
}

}  // namespace mcpi::gpu::op
