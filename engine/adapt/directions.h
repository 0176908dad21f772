// The directions among a model's normal draws along which its goals change most.
#pragma once

#include <optional>

#include "core/learn/rotation.h"
#include "model/model.h"

namespace mcpi::adapt {

// From the gradients of all the model's results, at a few points of the seed's. Nothing if they are all 0.
std::optional<learn::Directions> find_directions(const model::Model& model, u64 seed, int count);

}  // namespace mcpi::adapt
