// Chris Doty-Humphrey's sfc32, from PractRand, keyed afresh by Philox for each short run of samples.
#pragma once

#include "core/portable.h"
#include "core/samplers/philox.h"

namespace mcpi::sfc32 {

// A run takes about 1024 words, which makes its Philox block a small share of its cost.
MCPI_PORTABLE constexpr u32 run_samples(u32 dimensions) { return dimensions < 1024 ? 1024 / dimensions : 1; }

struct Generator {
  u32 a, b, c, counter;

  MCPI_PORTABLE u32 next() {
    const u32 word = a + b + counter++;
    a = b ^ (b >> 9);
    b = c + (c << 3);
    c = ((c << 21) | (c >> 11)) + word;
    return word;
  }
};

// The state is already well mixed, so no words are thrown away.
MCPI_PORTABLE Generator for_run(u64 seed, u64 run) {
  const philox::Block key = philox::block(seed, 0, philox::kSfc32KeyLane, run);
  return {key.word[0], key.word[1], key.word[2], 0};
}

}  // namespace mcpi::sfc32
