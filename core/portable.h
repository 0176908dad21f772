// What code shared by the host and the devices needs. It includes nothing on a device, which has no headers.
//
// Such code is written in what C++ and OpenCL C 1.2 have in common: no methods, templates or overloads. The
// macros here cover the rest of the difference.
#pragma once

#ifdef __OPENCL_C_VERSION__

typedef uint u32;
typedef ulong u64;

#define constexpr
#define MCPI_BEGIN(name)
#define MCPI_END
#define MCPI_PORTABLE static inline __attribute__((always_inline))
#define MCPI_PORTABLE_LONG static inline __attribute__((noinline))
#define MCPI_CONSTANT static __constant
#define MCPI_SIZE(name, value) enum { name = (value) }
#define MCPI_STRUCT(name)   \
  typedef struct name name; \
  struct name
#define MCPI_IN(type) const type
#define MCPI_GLOBAL __global
#define MCPI_UNROLL _Pragma("unroll")

#else

#ifndef __CUDACC_RTC__
#include <cstdint>
#define MCPI_HOST 1
#endif

namespace mcpi {
#ifdef __CUDACC_RTC__
using u32 = unsigned int;
using u64 = unsigned long;
#else
using u32 = std::uint32_t;
using u64 = std::uint64_t;
#endif
}  // namespace mcpi

// A long function is kept out of line on a device, where each copy of it would be slow to compile.
#ifdef __CUDACC__
#define MCPI_PORTABLE __host__ __device__ __forceinline__
#define MCPI_PORTABLE_LONG __host__ __device__ __noinline__ inline
#else
#define MCPI_PORTABLE inline
#define MCPI_PORTABLE_LONG inline
#endif

#define MCPI_BEGIN(name) namespace name {
#define MCPI_END }
#define MCPI_CONSTANT inline constexpr
#define MCPI_SIZE(name, value) inline constexpr int name = (value)  // A constant that may size an array.
#define MCPI_STRUCT(name) struct name
#define MCPI_IN(type) const type&
#define MCPI_GLOBAL  // Of a pointer to a device's memory.
#define MCPI_UNROLL  // Of a loop that only OpenCL's compilers might leave rolled.

#define MCPI_DOUBLES true  // An OpenCL program says whether its device has them.

#endif

MCPI_BEGIN(mcpi)

MCPI_PORTABLE constexpr u32 low_word(u64 value) { return (u32)value; }
MCPI_PORTABLE constexpr u32 high_word(u64 value) { return (u32)(value >> 32); }
MCPI_PORTABLE constexpr u64 divide_up(u64 value, u64 divisor) { return (value + divisor - 1) / divisor; }

MCPI_END
