// What mcpi is measured against: pi as one would write it on the usual libraries.
#pragma once

#include <cstdint>
#include <functional>
#include <string>

namespace mcpi::bench {

struct Count {
  std::uint64_t hits;
  std::uint64_t samples;
};

// Each run takes about the samples asked for. Its set-up is done, and is not timed.
struct Baseline {
  std::string name;
  std::function<Count(std::uint64_t samples)> run;
};

Baseline random123_philox();

// These need a GPU, and exist only in a build with CUDA.
Baseline curand_fused_philox();
Baseline curand_fused_xorwow();
Baseline curand_host_sobol();

}  // namespace mcpi::bench
