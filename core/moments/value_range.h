// Where a number's values are known to lie.
#pragma once

#include <limits>

namespace mcpi {

struct ValueRange {
  double low = -std::numeric_limits<double>::infinity();
  double high = std::numeric_limits<double>::infinity();
};

}  // namespace mcpi
