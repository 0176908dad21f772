// Where the interpreter gets its random words.
#pragma once

#include <memory>
#include <span>

#include "core/portable.h"
#include "core/sampler.h"

namespace mcpi::cpu {

// A batch's size is a power of two in this range.
inline constexpr int kMinBatch = 16;
inline constexpr int kMaxBatch = 1024;

// A sampler, as seen by one thread.
class CoordinateSource {
 public:
  virtual ~CoordinateSource() = default;

  // Turns to the samples from `first`, a multiple of `size`, and back to coordinate 0. The last batch of a
  // range may run past it; those samples may have any words, and count for nothing.
  virtual void start_batch(u64 first, int size) = 0;

  // Writes the next coordinate of each of the batch's samples. `words` is aligned to 64 bytes. A batch makes
  // as many calls as the program has dimensions.
  virtual void fill_next(std::span<u32> words) = 0;
};

// Gives the words of model_words, in the best instruction set that the processor has. It is fastest when each
// batch follows the one before.
std::unique_ptr<CoordinateSource> make_source(const Sampling& sampling, u32 dimensions, u64 replicate);

}  // namespace mcpi::cpu
