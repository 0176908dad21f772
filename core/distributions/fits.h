// Written by scripts/fit_quantiles.py. Change that, not this.
#pragma once

#include "core/numeric.h"

MCPI_BEGIN(mcpi)

// With x = 2u - 1 and q = 1 - x^2, the normal quantile of u is x * centre(q) from this q up. Below it, the
// quantile's size is tail(-log(1 - |x|)). Each of the two is one polynomial above another.
MCPI_CONSTANT float kNormalTailBelow = 0.00390625f;

// Relative errors 3.2e-08 and 7.1e-08 before rounding.
MCPI_STRUCT(FloatNormalFit) {
  float centre_above[8];
  float centre_below[8];
  float tail_above[4];
  float tail_below[4];
};

MCPI_PORTABLE constexpr FloatNormalFit float_normal_fit() {
  const FloatNormalFit fit = {
      {1.654864e-08f, 1.9998035e-05f, 0.0037377432f, 0.16914019f, 2.0980372f, 7.0000334f, 5.198065f,
       0.40825048f},
      {4.19387e-09f, 6.0524653e-06f, 0.0013137215f, 0.06985559f, 1.0549912f, 4.5918765f, 5.152312f, 1.0f},
      {1982.8108f, 13835.718f, 2097.9556f, 34.930702f},
      {13827.384f, 5352.2134f, 260.72812f, 1.0f}};
  return fit;
}

#if MCPI_DOUBLES

// Relative errors 2.4e-12 and 2.2e-12 before rounding.
MCPI_STRUCT(DoubleNormalFit) {
  double centre_above[12];
  double centre_below[12];
  double tail_above[6];
  double tail_below[6];
};

MCPI_PORTABLE constexpr DoubleNormalFit double_normal_fit() {
  const DoubleNormalFit fit = {
      {2.351228130369163e-13, 7.702659366315534e-10, 4.83669175507064e-07, 9.598510612886383e-05,
       0.007276980375370353, 0.22954942579599846, 3.1129765596776755, 18.05451206756583, 42.77946113143923,
       37.12317197305008, 9.178603420204215, 0.2924393452115626},
      {5.667797272400384e-14, 2.1479629118057984e-10, 1.500989470852558e-07, 3.2898322073033725e-05,
       0.0027630067306111403, 0.09752879724967774, 1.505554677992208, 10.207126478321504, 29.480202552257627,
       33.50698121385509, 12.587935814826741, 1.0},
      {106240.50269614454, 5977322.661516347, 3127257.439528142, 360495.4934068556, 10420.085255665595,
       55.41383420885752},
      {4998229.937373383, 4623743.927898568, 953649.6597007044, 52999.42819945038, 697.3956733131627, 1.0}};
  return fit;
}

// From this mean m up, with z the normal quantile and v = z / sqrt(m), the Poisson quantile is the floor of
// m + z sqrt(m) + z^2 a(v) + b(v) + c(v) / m + d(v) / m^2 + e(v) / m^3.
MCPI_CONSTANT double kPoissonFrom = 32;

// Error 6.4e-12 in probability.
MCPI_STRUCT(PoissonExpansion) {
  double a[11];
  double b[9];
  double c[7];
  double d[5];
  double e[2];
};

MCPI_PORTABLE constexpr PoissonExpansion poisson_expansion() {
  const PoissonExpansion fit = {
      {0.16666666660398713, -0.013888892786690765, 0.0037037039091952976, -0.0013307648242401578,
       0.0005580860586316618, -0.00025970567171945056, 0.00012883851905619987, -6.393596142091874e-05,
       3.303552975698928e-05, -2.935124539311231e-05, 1.8102399923977815e-05},
      {0.33333333330355097, -0.027777773386677536, 0.008642007989807025, -0.00352367540306262,
       0.0016555758998350603, -0.0008676416946503918, 0.000491351454533646, -0.00015782107288667566,
       7.892776116821384e-05},
      {-0.019753074659040953, 0.017257768073837023, -0.012717453704191209, 0.009035844949836346,
       -0.006506751200056571, 0.005007209966602868, -0.0038939703380829567},
      {-0.0006280211379739085, 0.0018855317704010094, -0.002444790094591612, 0.0022247383815022065,
       0.0007930491424463804},
      {0.0015944075787746683, -0.0044417089814089445}};
  return fit;
}

#endif

MCPI_END
