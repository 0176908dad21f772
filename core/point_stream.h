// Each sampler's points, one after another. This is the definition that the kernels must match.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "core/portable.h"
#include "core/sampler.h"

namespace mcpi {

// Each call writes the next point's cells, one for each dimension.
using PointStream = std::function<void(std::span<u32> cells)>;

// The points of one replicate, from the index `first` on. The sampling must have passed `check(dimensions)`.
PointStream point_stream(const Sampling& sampling, u32 dimensions, u64 replicate, u64 first);

// The words that a model reads at one sample: the point's cells, after the tent transform for a lattice, and
// then any padding, which is not folded.
std::vector<u32> model_words(const Sampling& sampling, u32 dimensions, u64 replicate, u64 point);

}  // namespace mcpi
