// Where the interpreter gets its random words.
#pragma once

#include <memory>
#include <span>

#include "core/portable.h"
#include "core/sampler.h"
#include "cpu/model/lanes.h"

namespace mcpi::cpu {

// A sampler, as seen by one thread.
class CoordinateSource {
 public:
  virtual ~CoordinateSource() = default;

  // Turns to the samples from `first`, a multiple of `size`. The last batch of a range may run past it; those
  // samples may have any words, and count for nothing.
  virtual void start_batch(u64 first, int size) = 0;

  // One coordinate of each lane's sample, aligned to 64 bytes and valid until the next call of any function.
  // Within a batch the dimension never falls, but it may skip.
  virtual const u32* words(u32 dimension, const Lanes& lanes) = 0;

  // For a source that works ahead: lanes have traded samples and are fewer, or have changed in any other way.
  virtual void follow(std::span<const LaneSwap> /*swaps*/) {}
  virtual void forget() {}
};

// Gives the words of model_words, in the best instruction set that the processor has. It is fastest when each
// batch follows the one before. The sampling must outlive it.
std::unique_ptr<CoordinateSource> make_source(const Sampling& sampling, u32 dimensions, u64 replicate);

}  // namespace mcpi::cpu
