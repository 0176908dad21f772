// A rank-1 lattice rule with a random shift (Cranley and Patterson, 1976), in integers modulo 2^32.
#pragma once

#include "core/portable.h"
#include "core/samplers/philox.h"

MCPI_BEGIN(mcpi)

MCPI_PORTABLE u32 reverse_bits(u32 word) {
#ifdef __CUDA_ARCH__
  return __brev(word);
#else
  word = word << 16 | word >> 16;
  word = (word & 0x00FF00FF) << 8 | (word >> 8 & 0x00FF00FF);
  word = (word & 0x0F0F0F0F) << 4 | (word >> 4 & 0x0F0F0F0F);
  word = (word & 0x33333333) << 2 | (word >> 2 & 0x33333333);
  return (word & 0x55555555) << 1 | (word >> 1 & 0x55555555);
#endif
}

// One coordinate of a replicate. In bit-reversed order, every power-of-two prefix is itself a lattice.
MCPI_STRUCT(LatticeAxis) {
  u32 step;
  u32 shift;
};

MCPI_PORTABLE u32 lattice_at(LatticeAxis axis, u32 point) {
  return reverse_bits(point) * axis.step + axis.shift;
}

MCPI_PORTABLE LatticeAxis lattice_axis(u64 seed, u64 replicate, u32 dimension, u32 step) {
  const PhiloxBlock shifts = philox_block(philox_keys(seed), dimension / 4, kLatticeShiftLane, replicate);
  const LatticeAxis axis = {step, shifts.word[dimension % 4]};
  return axis;
}

// The tent transform, 1 - |2u - 1|, as a permutation of the words. It makes a model periodic, which a lattice
// needs to converge faster than 1/n (Hickernell, 2002).
MCPI_PORTABLE u32 tent(u32 word) { return word < 0x80000000U ? 2 * word : 2 * ~word + 1; }

MCPI_END
