// Cuts a weight into the digits of a sum in fixed point. For the host and the devices.
#pragma once

#include "core/numeric.h"

MCPI_BEGIN(mcpi)

// A sum is some signed 64-bit words, its limbs, the lowest first. Limb k counts units of
// 2^(kDigitBits * (k - fraction_limbs)). A term adds less than 2^kDigitBits to each, so 2^35 of them need no
// carry.
MCPI_CONSTANT int kDigitBits = 28;

// The sums of weights, and of their squares. Only error bounds need those, so fewer digits will do.
MCPI_SIZE(kWeightFractionLimbs, 3);
MCPI_SIZE(kWeightLimbs, 5);
MCPI_SIZE(kWeightDigits, 3);
MCPI_SIZE(kSquareFractionLimbs, 6);
MCPI_SIZE(kSquareLimbs, 10);
MCPI_SIZE(kSquareDigits, 2);

// Weights are scaled so that the pilot's largest is about 1. Beyond this they are cut short, with a warning.
MCPI_CONSTANT double kLargestBinWeight = 0x1p42;

MCPI_PORTABLE double scaled_weight(double weight, double scale) {
  return fmax(fmin(weight * scale, kLargestBinWeight), -kLargestBinWeight);
}

MCPI_PORTABLE double limb_unit(int limb, int fraction_limbs) {
  const int exponent = 1023 + kDigitBits * (limb - fraction_limbs);
  return from_bits((u64)exponent << 52);
}

// The leading digits of a term. The first belongs to the limb `top`, and any below limb 0 are 0.
MCPI_STRUCT(Digits) {
  int top;
  int digit[kWeightDigits];
};

// The term must fit the limbs.
MCPI_PORTABLE Digits digits_of(double term, int fraction_limbs, int limbs) {
  const int exponent = (int)(to_bits(term) >> 52 & 0x7FF) - 1023;
  const int limb = (exponent + kDigitBits * fraction_limbs) / kDigitBits;
  Digits digits = {limb < 0 ? 0 : limb};
  if (limb >= limbs) digits.top = limbs - 1;
  double rest = term * limb_unit(2 * fraction_limbs - digits.top, fraction_limbs);
  MCPI_UNROLL
  for (int k = 0; k < kWeightDigits; ++k) {
    digits.digit[k] = k <= digits.top ? (int)rest : 0;
    rest = (rest - digits.digit[k]) * (1 << kDigitBits);
  }
  return digits;
}

MCPI_END
