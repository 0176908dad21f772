// The type in which a model is evaluated. Sums are always in double.
#pragma once

#include <cstdint>

namespace mcpi {

enum class Precision : std::uint8_t { kDouble, kSingle };

// The gap between 1 and the next number.
constexpr double epsilon(Precision precision) { return precision == Precision::kSingle ? 0x1p-23 : 0x1p-52; }

constexpr double smallest_normal(Precision precision) {
  return precision == Precision::kSingle ? 0x1p-126 : 0x1p-1022;
}

}  // namespace mcpi
