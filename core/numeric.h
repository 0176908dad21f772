// Floating-point basics under one name on the host, in nvcc, in NVRTC and in OpenCL.
#pragma once

#include "core/portable.h"

#ifdef __OPENCL_C_VERSION__
#include "core/numeric.cl"
#else

#ifndef __CUDACC_RTC__
#include <bit>
#include <cmath>
#include <cstring>
#endif

// Code that OpenCL shares can't name it.
namespace mcpi::inline numeric {

#ifdef __CUDACC_RTC__
using ::erf, ::erfc, ::exp, ::expm1, ::fabs, ::floor, ::fma, ::fmax, ::fmin, ::log, ::log1p, ::sqrt, ::tan,
    ::tgamma;
#else
using std::erf, std::erfc, std::exp, std::expm1, std::fabs, std::floor, std::fma, std::fmax, std::fmin,
    std::log, std::log1p, std::sqrt, std::tan, std::tgamma;
#endif

MCPI_PORTABLE u64 to_bits(double value) {
#ifdef __CUDA_ARCH__
  return static_cast<u64>(__double_as_longlong(value));
#else
  return std::bit_cast<u64>(value);
#endif
}

MCPI_PORTABLE u32 float_bits(float value) {
#ifdef __CUDA_ARCH__
  return __float_as_uint(value);
#else
  return std::bit_cast<u32>(value);
#endif
}

MCPI_PORTABLE double from_bits(u64 bits) {
#ifdef __CUDA_ARCH__
  return __longlong_as_double(static_cast<long long>(bits));
#else
  return std::bit_cast<double>(bits);
#endif
}

template <class T>
inline constexpr bool kIsDouble = sizeof(T) == sizeof(double);

// These give `a` if either is NaN.
template <class T>
MCPI_PORTABLE T smaller(T a, T b) {
  return b < a ? b : a;
}

template <class T>
MCPI_PORTABLE T larger(T a, T b) {
  return b > a ? b : a;
}

// Fused on the device whatever the compiler's flags. Not on the host, where fusing may be a library call.
template <class T>
MCPI_PORTABLE T multiply_add(T a, T b, T c) {
#ifdef __CUDA_ARCH__
  return fma(a, b, c);
#else
  return a * b + c;
#endif
}

// a / b to about an ulp, where b and 1 / b are normal numbers. On the device that spares the checks and the
// last correction, which are most of the cost.
MCPI_PORTABLE float quick_divide(float a, float b) {
#ifdef __CUDA_ARCH__
  float inverse;
  asm("rcp.approx.ftz.f32 %0, %1;" : "=f"(inverse) : "f"(b));
  return a * inverse;
#else
  return a / b;
#endif
}

MCPI_PORTABLE double quick_divide(double a, double b) {
#ifdef __CUDA_ARCH__
  double inverse;  // To 20 bits, which one cubic step makes 60.
  asm("rcp.approx.ftz.f64 %0, %1;" : "=d"(inverse) : "d"(b));
  const double error = fma(-b, inverse, 1.0);
  const double quotient = a * inverse;
  return fma(quotient, fma(error, error, error), quotient);
#else
  return a / b;
#endif
}

// The whole part of a value, held between 0 and `most`. A NaN gives one of the two.
MCPI_PORTABLE u32 whole_part(double value, u32 most) {
#ifdef __CUDA_ARCH__
  return min(__double2uint_rz(value), most);
#else
  return value > 0 ? static_cast<u32>(smaller<double>(value, most)) : 0;
#endif
}

// From memory that does not change while a kernel runs.
MCPI_PORTABLE u32 load_word(const u32* address) {
#ifdef __CUDA_ARCH__
  return __ldg(address);
#else
  return *address;
#endif
}

struct Pair {
  double first;
  double second;
};

struct FloatPair {
  float first;
  float second;
};

// Likewise, from an address that is a multiple of the pair's size.
MCPI_PORTABLE Pair load_pair(const void* address) {
#ifdef __CUDA_ARCH__
  const double2 pair = __ldg(static_cast<const double2*>(address));
  return {pair.x, pair.y};
#else
  Pair pair;
  std::memcpy(&pair, address, sizeof(pair));
  return pair;
#endif
}

MCPI_PORTABLE FloatPair load_float_pair(const void* address) {
#ifdef __CUDA_ARCH__
  const float2 pair = __ldg(static_cast<const float2*>(address));
  return {pair.x, pair.y};
#else
  FloatPair pair;
  std::memcpy(&pair, address, sizeof(pair));
  return pair;
#endif
}

// The lowest power comes first.
template <class T, int kTerms>
MCPI_PORTABLE T polynomial(const T (&terms)[kTerms], T x) {
  T sum = terms[kTerms - 1];
  for (int i = kTerms - 2; i >= 0; --i) sum = multiply_add(sum, x, terms[i]);
  return sum;
}

template <int kTerms>
MCPI_PORTABLE float float_polynomial(const float (&terms)[kTerms], float x) {
  return polynomial(terms, x);
}

}  // namespace mcpi::inline numeric

#endif

#if MCPI_DOUBLES
MCPI_BEGIN(mcpi::inline numeric)

MCPI_PORTABLE double infinity() { return from_bits(0x7FF0000000000000); }
MCPI_PORTABLE double not_a_number() { return from_bits(0x7FF8000000000000); }

MCPI_PORTABLE double clamped(double value, double low, double high) {
  return smaller(larger(value, low), high);
}

MCPI_PORTABLE bool is_positive_and_finite(double value) { return value > 0 && value < infinity(); }

MCPI_END
#endif
