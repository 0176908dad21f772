// MRG31k3p (L'Ecuyer and Touzin, 2000), with the streams of clRNG and SSJ:
//
//   x[n] = (2^22 x[n-2] + 129 x[n-3]) mod m1        y[n] = (2^15 y[n-1] + 32769 y[n-3]) mod m2
#pragma once

#include "core/portable.h"

MCPI_BEGIN(mcpi)

MCPI_CONSTANT u32 kMrgM1 = (1U << 31) - 1;
MCPI_CONSTANT u32 kMrgM2 = (1U << 31) - 21069;

// For a value under twice the modulus. Below the modulus the difference wraps, and so is the larger.
MCPI_PORTABLE constexpr u32 mrg_reduce(u32 value, u32 modulus) {
  return value - modulus < value ? value - modulus : value;
}

// Modulo m1 = 2^31 - 1, to multiply by a power of two is to rotate 31 bits.
MCPI_PORTABLE constexpr u32 shift_m1(u32 value, int bits) {
  return ((value << bits) & kMrgM1) | (value >> (31 - bits));
}

// Modulo m2, what overflows 31 bits comes back times the gap between m2 and 2^31.
MCPI_PORTABLE constexpr u32 shift15_m2(u32 value) {
  return mrg_reduce(((value << 15) & kMrgM1) + (value >> 16) * ((1U << 31) - kMrgM2), kMrgM2);
}

// The newest come first.
MCPI_STRUCT(Mrg) { u32 x[3], y[3]; };

// Twice the draw z: the cell whose lower edge is clRNG's z / 2^31.
MCPI_PORTABLE u32 mrg_next(Mrg* state) {
  const u32* x = state->x;
  const u32* y = state->y;
  const u32 new_x = mrg_reduce(mrg_reduce(shift_m1(x[1], 22) + shift_m1(x[2], 7), kMrgM1) + x[2], kMrgM1);
  const u32 new_y = mrg_reduce(mrg_reduce(shift15_m2(y[0]) + shift15_m2(y[2]), kMrgM2) + y[2], kMrgM2);
  const Mrg next = {{new_x, x[0], x[1]}, {new_y, y[0], y[1]}};
  *state = next;
  return 2 * (new_x > new_y ? new_x - new_y : new_x - new_y + kMrgM1);
}

// Some fixed number of steps, as a matrix on each half of the state.
MCPI_STRUCT(MrgJump) { u32 x[3][3], y[3][3]; };

MCPI_PORTABLE constexpr u64 mrg_dot(MCPI_GLOBAL const u32* row, const u32* half_state) {
  return (u64)row[0] * half_state[0] + (u64)row[1] * half_state[1] + (u64)row[2] * half_state[2];
}

MCPI_PORTABLE constexpr Mrg mrg_jump(MCPI_IN(Mrg) from, MCPI_GLOBAL const MrgJump* jump) {
  Mrg to = from;
  MCPI_UNROLL
  for (int row = 0; row < 3; ++row) {
    to.x[row] = (u32)(mrg_dot(jump->x[row], from.x) % kMrgM1);
    to.y[row] = (u32)(mrg_dot(jump->y[row], from.y) % kMrgM2);
  }
  return to;
}

// Moves on by `count` times the jump `doublings[0]`, where each entry jumps twice as far as the one before.
MCPI_PORTABLE Mrg mrg_skip(Mrg state, u64 count, MCPI_GLOBAL const MrgJump* doublings) {
  for (; count != 0; count >>= 1, ++doublings) {
    if (count & 1) state = mrg_jump(state, doublings);
  }
  return state;
}

#if MCPI_HOST
inline constexpr int kMrgStreamSpacingLog2 = 134;
inline constexpr int kMrgJumps = kMrgStreamSpacingLog2 + 64;

// `kMrgJumps` entries, of which entry k jumps 2^k steps.
const MrgJump* mrg_jumps();

MrgJump mrg_jump_of(u64 steps);

// The start of a stream.
Mrg mrg_stream(u64 number);

// Moves on past `samples` samples of `dimensions` draws each. Their product may pass 2^64.
Mrg mrg_skip_samples(Mrg state, u64 samples, u32 dimensions);
#endif

MCPI_END
