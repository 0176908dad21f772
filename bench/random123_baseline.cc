#include <Random123/philox.h>

#include "bench/baselines.h"

namespace mcpi::bench {
namespace {

// Compiled for each level of x86-64, so that a bundle runs the one for the processor that it finds.
#ifdef __x86_64__
__attribute__((target_clones("arch=x86-64-v4", "arch=x86-64-v3", "default")))
#endif
std::uint64_t
random123_hits(std::uint64_t blocks) {
  const auto hit = [](std::uint64_t x, std::uint64_t y) { return x * x + y * y >= x * x; };
  std::uint64_t hits = 0;
  for (std::uint64_t block = 0; block < blocks; ++block) {
    const philox4x32_ctr_t counter = {
        {static_cast<std::uint32_t>(block), static_cast<std::uint32_t>(block >> 32), 0, 0}};
    const philox4x32_ctr_t words = philox4x32(counter, (philox4x32_key_t{{42, 0}}));
    hits += hit(words[0], words[1]) + hit(words[2], words[3]);
  }
  return hits;
}

}  // namespace

Baseline random123_philox() {
  return {"a scalar Random123 Philox loop",
          [](std::uint64_t samples) { return Count{random123_hits(samples / 2), samples / 2 * 2}; }};
}

}  // namespace mcpi::bench
