// Sums of real numbers in fixed point, which are the same in any order. For the host and the device.
#pragma once

#include "core/bins/digits.h"

namespace mcpi {

template <int kFractionLimbs, int kLimbCount, int kDigits>
struct FixedSum {
  static constexpr int kLimbs = kLimbCount;
  static constexpr int kBits = kDigitBits;

  MCPI_PORTABLE static double unit(int limb) { return limb_unit(limb, kFractionLimbs); }

  // Calls add(limb, digit) for the leading digits of a term that fits the limbs.
  template <class Add>
  MCPI_PORTABLE static void add(double term, Add add) {
    const Digits digits = digits_of(term, kFractionLimbs, kLimbs);
    for (int k = 0; k < kDigits; ++k) {
      if (digits.digit[k] != 0)
        add(digits.top - k, static_cast<u64>(static_cast<long long>(digits.digit[k])));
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

using WeightSum = FixedSum<kWeightFractionLimbs, kWeightLimbs, kWeightDigits>;
using SquareSum = FixedSum<kSquareFractionLimbs, kSquareLimbs, kSquareDigits>;

}  // namespace mcpi
