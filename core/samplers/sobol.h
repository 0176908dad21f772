// Sobol points in Gray-code order, with a random linear scramble and a digital shift (Matousek, 1998).
#pragma once

#include "core/portable.h"
#include "core/samplers/philox.h"

MCPI_BEGIN(mcpi)

MCPI_SIZE(kSobolBits, 32);

// One coordinate of a sequence. From point i - 1 to point i it changes by direction[trailing zeros of i].
MCPI_STRUCT(SobolAxis) {
  u32 direction[kSobolBits];
  u32 origin;
};

MCPI_PORTABLE u32 sobol_at(MCPI_IN(SobolAxis) axis, u32 point) {
  u32 word = axis.origin;
  for (u32 gray = point ^ (point >> 1), bit = 0; gray != 0; gray >>= 1, ++bit) {
    if (gray & 1) word ^= axis.direction[bit];
  }
  return word;
}

// A random triangular matrix over GF(2), under which each bit of a word flips some of the bits below it.
// It is linear, so it is applied once to the directions and costs nothing for each point.
MCPI_STRUCT(Scramble) { u32 random[kSobolBits]; };

MCPI_PORTABLE Scramble make_scramble(u64 seed, u64 replicate, u32 dimension) {
  Scramble scramble;
  for (u32 i = 0; i < kSobolBits / 4; ++i) {
    const PhiloxBlock block =
        philox_block(philox_keys(seed), dimension * (kSobolBits / 4) + i, kSobolScrambleLane, replicate);
    for (u32 j = 0; j < 4; ++j) scramble.random[4 * i + j] = block.word[j];
  }
  return scramble;
}

// What one bit of the direction does to those below it.
MCPI_PORTABLE u32 scramble_flips(MCPI_IN(Scramble) scramble, u32 direction, int bit) {
  return -(direction >> bit & 1) & scramble.random[bit] >> (kSobolBits - bit);
}

MCPI_PORTABLE u32 scrambled_direction(MCPI_IN(Scramble) scramble, u32 direction) {
  u32 word = direction;
  for (int bit = 1; bit < kSobolBits; ++bit) word ^= scramble_flips(scramble, direction, bit);
  return word;
}

// Bit 0 has none below it, so its word is free to be the shift.
MCPI_PORTABLE u32 scrambled_origin(MCPI_IN(Scramble) scramble) { return scramble.random[0]; }

#if MCPI_HOST
// Joe and Kuo's directions (2008), unscrambled. Dimensions count from 0.
const SobolAxis& plain_axis(u32 dimension);

SobolAxis scrambled_axis(u64 seed, u64 replicate, u32 dimension);
#endif

MCPI_END
