#include "core/point_stream.h"

#include <algorithm>

#include "core/samplers/curand.h"
#include "core/samplers/lattice.h"
#include "core/samplers/mrg31k3p.h"
#include "core/samplers/padding.h"
#include "core/samplers/philox.h"
#include "core/samplers/sfc32.h"
#include "core/samplers/sobol.h"

namespace mcpi {
namespace {

PointStream philox_stream(u64 seed, u64 sample) {
  return [=](std::span<u32> cells) mutable {
    for (u32 j = 0; j < cells.size(); ++j) cells[j] = philox::coordinate(seed, sample, j);
    ++sample;
  };
}

PointStream curand_stream(u64 seed, u64 sample) {
  return [keys = philox::round_keys(seed), sample](std::span<u32> cells) mutable {
    for (u32 j = 0; j < cells.size(); ++j) {
      cells[j] = curand::block(keys, sample, j / curand::kBlockWords).word[j % curand::kBlockWords];
    }
    ++sample;
  };
}

PointStream sfc32_stream(u64 seed, u32 dimensions, u64 sample) {
  const u32 run = sfc32::run_samples(dimensions);
  sfc32::Generator generator = sfc32::for_run(seed, sample / run);
  for (u64 words = sample % run * dimensions; words > 0; --words) generator.next();
  return [=](std::span<u32> cells) mutable {
    for (u32& cell : cells) cell = generator.next();
    if (++sample % run == 0) generator = sfc32::for_run(seed, sample / run);
  };
}

PointStream mrg31k3p_stream(u64 seed, u32 dimensions, u64 sample) {
  mrg31k3p::Generator generator = mrg31k3p::skip_samples(mrg31k3p::stream(seed), sample, dimensions);
  return [=](std::span<u32> cells) mutable {
    for (u32& cell : cells) cell = generator.next();
  };
}

template <class MakeAxis>
PointStream quasi_random_stream(u32 dimensions, u64 point, MakeAxis make_axis) {
  std::vector<decltype(make_axis(0))> axes(dimensions);
  for (u32 j = 0; j < dimensions; ++j) axes[j] = make_axis(j);
  return [axes = std::move(axes), point](std::span<u32> cells) mutable {
    for (u32 j = 0; j < cells.size(); ++j) cells[j] = axes[j].at(low_word(point));
    ++point;
  };
}

}  // namespace

PointStream point_stream(const Sampling& sampling, u32 dimensions, u64 replicate, u64 first) {
  const u64 seed = sampling.seed;
  switch (sampling.sampler) {
    case Sampler::kPhilox: return philox_stream(seed, first);
    case Sampler::kCurand: return curand_stream(seed, first);
    case Sampler::kSfc32: return sfc32_stream(seed, dimensions, first);
    case Sampler::kMrg31k3p: return mrg31k3p_stream(seed, dimensions, first);
    case Sampler::kSobol:
      return quasi_random_stream(dimensions, first,
                                 [&](u32 j) { return sobol::scrambled_axis(seed, replicate, j); });
    case Sampler::kLattice:
      return quasi_random_stream(dimensions, first, [&](u32 j) {
        return lattice::shifted_axis(seed, replicate, j, sampling.lattice_vector()[j]);
      });
  }
  __builtin_unreachable();
}

std::vector<u32> model_words(const Sampling& sampling, u32 dimensions, u64 replicate, u64 point) {
  const u32 own = sampling.own_dimensions(dimensions);
  std::vector<u32> words(own);
  if (own > 0) point_stream(sampling, own, replicate, point)(words);
  if (sampling.sampler == Sampler::kLattice) std::ranges::transform(words, words.begin(), lattice::tent);
  for (u32 j = own; j < dimensions; ++j) {
    words.push_back(padding::coordinate(sampling.seed, replicate, low_word(point), j));
  }
  return words;
}

}  // namespace mcpi
