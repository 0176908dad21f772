// The weights with which a pilot's points stand for what it is looking for.
#pragma once

#include <span>
#include <vector>

namespace mcpi::learn {

// How many points of equal weight would be worth as much.
double effective_count(std::span<const double> weights);

// The largest becomes 1. All are 0 if none has any.
std::vector<double> weights_from(std::span<const double> log_weights, double power = 1);

// Where a few points have nearly all the weight, a fit to them would shrink onto those and lose the rest. So
// the weights are raised to the greatest power, up to 1, that leaves them worth `wanted` points. A fit then
// goes only a part of the way from where the points were drawn.
std::vector<double> tempered(std::span<const double> log_weights, double wanted);

}  // namespace mcpi::learn
