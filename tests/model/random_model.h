// Random models for property tests, here and in the back ends.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "core/portable.h"
#include "model/model.h"

namespace mcpi::model {

struct RandomModel {
  Source source;

  // The results for a sample's coordinates, worked out as the text reads, with nothing from model/.
  std::function<std::vector<double>(std::span<const u32>)> meaning;
};

// A seed gives the same text everywhere. The model compiles, and mixes ranges, draws, loops, tables and
// several results. They are finite and of modest size, but may cancel, so compare them to within 1e-9 (1 +
// |value|). In single precision a comparison or a floor now and then falls the other way.
RandomModel random_model(u64 seed);

std::vector<u32> random_words(u64 seed, int count);

}  // namespace mcpi::model
