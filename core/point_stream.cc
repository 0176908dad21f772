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
    for (u32 j = 0; j < cells.size(); ++j) cells[j] = philox_coordinate(seed, sample, j);
    ++sample;
  };
}

PointStream curand_stream(u64 seed, u64 sample) {
  return [keys = philox_keys(seed), sample](std::span<u32> cells) mutable {
    for (u32 j = 0; j < cells.size(); ++j) {
      cells[j] = curand_block(keys, sample, j / kCurandBlockWords).word[j % kCurandBlockWords];
    }
    ++sample;
  };
}

PointStream sfc32_stream(u64 seed, u32 dimensions, u64 sample) {
  const u32 run = sfc32_run_samples(dimensions);
  Sfc32 generator = sfc32_for_run(seed, sample / run);
  for (u64 words = sample % run * dimensions; words > 0; --words) sfc32_next(&generator);
  return [=](std::span<u32> cells) mutable {
    for (u32& cell : cells) cell = sfc32_next(&generator);
    if (++sample % run == 0) generator = sfc32_for_run(seed, sample / run);
  };
}

PointStream mrg31k3p_stream(u64 seed, u32 dimensions, u64 sample) {
  Mrg generator = mrg_skip_samples(mrg_stream(seed), sample, dimensions);
  return [=](std::span<u32> cells) mutable {
    for (u32& cell : cells) cell = mrg_next(&generator);
  };
}

template <class MakeAxis, class At>
PointStream quasi_random_stream(u32 dimensions, u64 point, At at, MakeAxis make_axis) {
  std::vector<decltype(make_axis(0))> axes(dimensions);
  for (u32 j = 0; j < dimensions; ++j) axes[j] = make_axis(j);
  return [axes = std::move(axes), point, at](std::span<u32> cells) mutable {
    for (u32 j = 0; j < cells.size(); ++j) cells[j] = at(axes[j], low_word(point));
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
      return quasi_random_stream(dimensions, first, sobol_at,
                                 [&](u32 j) { return scrambled_axis(seed, replicate, j); });
    case Sampler::kLattice:
      return quasi_random_stream(dimensions, first, lattice_at, [&](u32 j) {
        return lattice_axis(seed, replicate, j, sampling.lattice_vector()[j]);
      });
  }
  __builtin_unreachable();
}

std::vector<u32> model_words(const Sampling& sampling, u32 dimensions, u64 replicate, u64 point) {
  const u32 own = sampling.own_dimensions(dimensions);
  std::vector<u32> words(own);
  if (own > 0) point_stream(sampling, own, replicate, point)(words);
  if (sampling.sampler == Sampler::kLattice) std::ranges::transform(words, words.begin(), tent);
  for (u32 j = own; j < dimensions; ++j) {
    words.push_back(padding_coordinate(sampling.seed, replicate, low_word(point), j));
  }
  return words;
}

}  // namespace mcpi
