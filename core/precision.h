// The type in which a model is evaluated. Sums are always in double.
#pragma once

#include <cstdint>

namespace mcpi {

enum class Precision : std::uint8_t { kDouble, kSingle };

}  // namespace mcpi
