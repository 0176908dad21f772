// A model's moments in a saved state: five words for each result, and five for each pair.
#pragma once

#include "engine/backend.h"
#include "engine/state/bytes.h"

namespace mcpi {

inline constexpr u64 kSavedSumBytes = 5 * sizeof(u64);

// Every value must have been finite. Counts are left out, since the state's position implies them.
void save_moments(const ModelMoments& moments, ByteWriter& out);

// Refuses moments that `count` finite values could not have.
ModelMoments restore_moments(const ModelProblem& problem, u64 count, ByteReader& in);

}  // namespace mcpi
