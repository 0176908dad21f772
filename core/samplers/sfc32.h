// Chris Doty-Humphrey's sfc32, from PractRand, keyed afresh by Philox for each short run of samples.
#pragma once

#include "core/portable.h"
#include "core/samplers/philox.h"

MCPI_BEGIN(mcpi)

// A run takes about 1024 words, which makes its Philox block a small share of its cost.
MCPI_PORTABLE constexpr u32 sfc32_run_samples(u32 dimensions) {
  return dimensions < 1024 ? 1024 / dimensions : 1;
}

MCPI_STRUCT(Sfc32) { u32 a, b, c, counter; };

MCPI_PORTABLE u32 sfc32_next(Sfc32* state) {
  const u32 word = state->a + state->b + state->counter++;
  state->a = state->b ^ (state->b >> 9);
  state->b = state->c + (state->c << 3);
  state->c = ((state->c << 21) | (state->c >> 11)) + word;
  return word;
}

// The state is already well mixed, so no words are thrown away.
MCPI_PORTABLE Sfc32 sfc32_for_run(u64 seed, u64 run) {
  const PhiloxBlock key = philox_block(philox_keys(seed), 0, kSfc32KeyLane, run);
  const Sfc32 state = {key.word[0], key.word[1], key.word[2], 0};
  return state;
}

MCPI_END
