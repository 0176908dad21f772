// What steps, windows and jumps add to a derivative's bound.
#pragma once

#include <span>

#include "engine/ledger/influence.h"

namespace mcpi {

// All the samples in a window may have one slope, as on an atom, and that may be 0. Neither is a cause for
// doubt.
void trust_windows(const Grounds& grounds, const model::Report& report, std::span<Influence> statistics);

// Quasi-random replicates may all put as many points past a jump, and then show nothing of its error.
void allow_for_jumps(const Grounds& grounds, const model::Report& report,
                     std::span<const Influence> statistics, Result& result);

// `coarse` is its value from twice the steps and windows. Gives what the bound now allows for their bias.
double allow_for_bias(const Grounds& grounds, const model::Derivative& derivative, double coarse,
                      Assessment& found);

}  // namespace mcpi
