// A model's moments in a saved state: five words for each result, and five for each pair.
#pragma once

#include "engine/backend.h"
#include "engine/words.h"

namespace mcpi {

inline constexpr u64 kSavedSumBytes = 5 * sizeof(u64);

// Every value must have been finite. Counts are left out, since the state's position implies them.
void save_moments(const ModelMoments& moments, WordWriter& out);

// Refuses moments that `count` finite values could not have.
ModelMoments restore_moments(const ModelProblem& problem, u64 count, WordReader& in);

}  // namespace mcpi
