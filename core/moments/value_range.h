// Where a number's values are known to lie.
#pragma once

#include <limits>

namespace mcpi {

inline constexpr double kInfinity = std::numeric_limits<double>::infinity();

struct ValueRange {
  double low = -kInfinity;
  double high = kInfinity;
};

}  // namespace mcpi
