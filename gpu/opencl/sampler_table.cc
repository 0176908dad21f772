#include "gpu/opencl/sampler_table.h"

#include <algorithm>
#include <array>
#include <bit>
#include <iterator>

#include "core/samplers/sobol.h"

namespace mcpi::gpu::opencl {

std::vector<u32> sampler_table(const Sampling& sampling, u32 dimensions) {
  std::vector<u32> words;
  const auto add = [&]<class T>(const T& item) {
    const auto its_words = std::bit_cast<std::array<u32, sizeof(T) / sizeof(u32)>>(item);
    words.insert(words.end(), its_words.begin(), its_words.end());
  };
  if (sampling.sampler == Sampler::kMrg31k3p) {
    for (int bit = 0; bit < 64; ++bit) add(mrg_jumps()[bit]);
  } else if (sampling.sampler == Sampler::kSobol) {
    for (u32 j = 0; j < dimensions; ++j) add(plain_axis(j));
  } else if (sampling.sampler == Sampler::kLattice) {
    std::ranges::copy(sampling.lattice_vector().first(dimensions), std::back_inserter(words));
  }
  return words;
}

Launch launch_of(const Sampling& sampling, u32 dimensions, const Slice& slice) {
  Launch launch{.seed = sampling.seed,
                .begin = slice.begin,
                .end = slice.end,
                .first_replicate = slice.first_replicate,
                .dimensions = dimensions};
  if (sampling.sampler == Sampler::kMrg31k3p)
    launch.generator = mrg_skip_samples(mrg_stream(sampling.seed), slice.begin, dimensions);
  return launch;
}

}  // namespace mcpi::gpu::opencl
