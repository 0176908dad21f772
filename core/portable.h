// What code shared by the host and the device needs. It includes nothing under NVRTC, which has no headers.
#pragma once

#ifndef __CUDACC_RTC__
#include <cstdint>
#endif

// A long function is kept out of line on a device, where each copy of it would be slow to compile.
#ifdef __CUDACC__
#define MCPI_PORTABLE __host__ __device__ __forceinline__
#define MCPI_PORTABLE_LONG __host__ __device__ __noinline__ inline
#else
#define MCPI_PORTABLE inline
#define MCPI_PORTABLE_LONG inline
#endif

namespace mcpi {

#ifdef __CUDACC_RTC__
using u32 = unsigned int;
using u64 = unsigned long;
#else
using u32 = std::uint32_t;
using u64 = std::uint64_t;
#endif

MCPI_PORTABLE constexpr u32 low_word(u64 value) { return static_cast<u32>(value); }
MCPI_PORTABLE constexpr u32 high_word(u64 value) { return static_cast<u32>(value >> 32); }
MCPI_PORTABLE constexpr u64 divide_up(u64 value, u64 divisor) { return (value + divisor - 1) / divisor; }

}  // namespace mcpi
