// MRG31k3p (L'Ecuyer and Touzin, 2000), with the streams of clRNG and SSJ:
//
//   x[n] = (2^22 x[n-2] + 129 x[n-3]) mod m1        y[n] = (2^15 y[n-1] + 32769 y[n-3]) mod m2
#pragma once

#include "core/portable.h"

namespace mcpi::mrg31k3p {

inline constexpr u32 kM2Gap = 21069;
inline constexpr u32 kM1 = (1U << 31) - 1;
inline constexpr u32 kM2 = (1U << 31) - kM2Gap;

// For a value under twice the modulus. Below the modulus the difference wraps, and so is the larger.
MCPI_PORTABLE constexpr u32 reduce(u32 value, u32 modulus) {
  return value - modulus < value ? value - modulus : value;
}

// Modulo m1 = 2^31 - 1, to multiply by a power of two is to rotate 31 bits.
MCPI_PORTABLE constexpr u32 shift_m1(u32 value, int bits) {
  return ((value << bits) & kM1) | (value >> (31 - bits));
}

// Modulo m2, what overflows 31 bits comes back times the gap.
MCPI_PORTABLE constexpr u32 shift15_m2(u32 value) {
  return reduce(((value << 15) & kM1) + (value >> 16) * kM2Gap, kM2);
}

struct Generator {
  u32 x[3], y[3];  // The newest first.

  // Twice the draw z: the cell whose lower edge is clRNG's z / 2^31.
  MCPI_PORTABLE u32 next() {
    const u32 new_x = reduce(reduce(shift_m1(x[1], 22) + shift_m1(x[2], 7), kM1) + x[2], kM1);
    const u32 new_y = reduce(reduce(shift15_m2(y[0]) + shift15_m2(y[2]), kM2) + y[2], kM2);
    *this = {{new_x, x[0], x[1]}, {new_y, y[0], y[1]}};
    return 2 * (new_x > new_y ? new_x - new_y : new_x - new_y + kM1);
  }
};

// Some fixed number of steps, as a matrix on each half of the state.
struct Jump {
  u32 x[3][3], y[3][3];

  MCPI_PORTABLE constexpr Generator operator()(const Generator& from) const {
    Generator to{};
    for (int row = 0; row < 3; ++row) {
      to.x[row] = static_cast<u32>(dot(x[row], from.x) % kM1);
      to.y[row] = static_cast<u32>(dot(y[row], from.y) % kM2);
    }
    return to;
  }

  MCPI_PORTABLE static constexpr u64 dot(const u32 (&a)[3], const u32 (&b)[3]) {
    return u64{a[0]} * b[0] + u64{a[1]} * b[1] + u64{a[2]} * b[2];
  }
};

// Moves on by `count` times the jump `doublings[0]`, where each entry jumps twice as far as the one before.
MCPI_PORTABLE Generator skip(Generator generator, u64 count, const Jump* doublings) {
  for (; count != 0; count >>= 1, ++doublings) {
    if (count & 1) generator = (*doublings)(generator);
  }
  return generator;
}

inline constexpr int kStreamSpacingLog2 = 134;
inline constexpr int kJumps = kStreamSpacingLog2 + 64;

#ifndef __CUDACC_RTC__
// `kJumps` entries, of which entry k jumps 2^k steps.
const Jump* jumps();

Jump jump_of(u64 steps);

// The start of a stream.
Generator stream(u64 number);

// Moves on past `samples` samples of `dimensions` draws each. Their product may pass 2^64.
Generator skip_samples(Generator generator, u64 samples, u32 dimensions);
#endif

}  // namespace mcpi::mrg31k3p
