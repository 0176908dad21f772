// What steps and windows add to a derivative's bound.
#pragma once

#include "engine/ledger/influence.h"

namespace mcpi {

// `coarse` is its value from twice the steps and windows. Gives what the bound now allows for their bias.
double allow_for_bias(const Grounds& grounds, const model::Derivative& derivative, double coarse,
                      Assessment& found);

}  // namespace mcpi
