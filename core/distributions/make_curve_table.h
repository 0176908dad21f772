// Builds the words of the table in curve_table.h. Host only.
#pragma once

#include <functional>
#include <vector>

#include "core/distributions/uniform.h"

namespace mcpi {

struct Curve {
  std::function<double(Tails)> quantile;  // For any tails from 2^-33 up, and not only a word's.
  bool floored = false;                   // Whether what matters is where it passes whole numbers.
};

// The table rises with the word, and is within 2e-10 of the curve, relatively. If the curve is floored, it is
// also within a twentieth of a word. Empty if the curve is not finite, or too steep or rough for 800 kB.
std::vector<u32> make_curve_table(const Curve& curve);

}  // namespace mcpi
