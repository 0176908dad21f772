// Sobol points in Gray-code order, with a random linear scramble and a digital shift (Matousek, 1998).
#pragma once

#include "core/portable.h"
#include "core/samplers/philox.h"

namespace mcpi::sobol {

inline constexpr int kBits = 32;

// One coordinate of a sequence. From point i - 1 to point i it changes by direction[trailing zeros of i].
struct Axis {
  u32 direction[kBits];
  u32 origin;

  MCPI_PORTABLE u32 at(u32 point) const {
    u32 word = origin;
    for (u32 gray = point ^ (point >> 1), bit = 0; gray != 0; gray >>= 1, ++bit) {
      if (gray & 1) word ^= direction[bit];
    }
    return word;
  }
};

// A random triangular matrix over GF(2), under which each bit of a word flips some of the bits below it.
// It is linear, so it is applied once to the directions and costs nothing for each point.
class Scramble {
 public:
  MCPI_PORTABLE Scramble(u64 seed, u64 replicate, u32 dimension) {
    for (u32 i = 0; i < kBits / 4; ++i) {
      const philox::Block block =
          philox::block(seed, dimension * (kBits / 4) + i, philox::kSobolScrambleLane, replicate);
      for (u32 j = 0; j < 4; ++j) random_[4 * i + j] = block.word[j];
    }
  }

  MCPI_PORTABLE u32 operator()(u32 direction) const {
    u32 word = direction;
    for (int bit = 1; bit < kBits; ++bit) word ^= flips(direction, bit);
    return word;
  }

  // What one bit of the direction does to those below it.
  MCPI_PORTABLE u32 flips(u32 direction, int bit) const {
    return -(direction >> bit & 1) & random_[bit] >> (kBits - bit);
  }

  MCPI_PORTABLE u32 shift() const { return random_[0]; }  // Bit 0 has none below it, so its word is free.

 private:
  u32 random_[kBits];
};

#ifndef __CUDACC_RTC__
// Joe and Kuo's directions (2008), unscrambled. Dimensions count from 0.
const Axis& plain_axis(u32 dimension);

Axis scrambled_axis(u64 seed, u64 replicate, u32 dimension);
#endif

}  // namespace mcpi::sobol
