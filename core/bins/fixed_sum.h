// Sums of real numbers in fixed point, which are the same in any order. For the host and the device.
#pragma once

#include "core/numeric.h"

namespace mcpi {

// A sum is kLimbs signed 64-bit words, the lowest first, of which word k counts units of
// 2^(28 * (k - kFractionLimbs)). A term adds less than 2^28 to each, so 2^35 of them need no carry.
template <int kFractionLimbs, int kLimbCount, int kDigits>
struct FixedSum {
  static constexpr int kLimbs = kLimbCount;
  static constexpr int kBits = 28;

  MCPI_PORTABLE static double unit(int limb) {
    return numeric::from_bits(static_cast<u64>(1023 + kBits * (limb - kFractionLimbs)) << 52);
  }

  // Calls add(limb, digit) for the leading digits of a term that fits the limbs.
  template <class Add>
  MCPI_PORTABLE static void add(double term, Add add) {
    const int exponent = static_cast<int>(numeric::to_bits(term) >> 52 & 0x7FF) - 1023;
    const int top = numeric::clamp((exponent + kBits * kFractionLimbs) / kBits, 0, kLimbs - 1);
    double rest = term * unit(2 * kFractionLimbs - top);
    for (int limb = top; limb >= 0 && limb > top - kDigits; --limb) {
      const auto digit = static_cast<int>(rest);
      if (digit != 0) add(limb, static_cast<u64>(static_cast<long long>(digit)));
      rest = (rest - digit) * (1 << kBits);
    }
  }

  // Leaves all but the top limb within half a digit of 0, which is one form for each sum.
  MCPI_PORTABLE static void carry(u64* limbs) {
    for (int limb = 0; limb + 1 < kLimbs; ++limb) {
      const auto over = static_cast<u64>(static_cast<long long>(limbs[limb] + (1 << (kBits - 1))) >> kBits);
      limbs[limb] -= over << kBits;
      limbs[limb + 1] += over;
    }
  }

  MCPI_PORTABLE static double value(const u64* limbs) {
    double sum = 0;
    for (int limb = 0; limb < kLimbs; ++limb)
      sum += static_cast<double>(static_cast<long long>(limbs[limb])) * unit(limb);
    return sum;
  }
};

// Weights are scaled so that the pilot's largest is about 1. Beyond this they are cut short, with a warning.
inline constexpr double kLargestBinWeight = 0x1p42;

using WeightSum = FixedSum<3, 5, 3>;
using SquareSum = FixedSum<6, 10, 2>;  // Only error bounds need it, so 28 bits will do.

}  // namespace mcpi
