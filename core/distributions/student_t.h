// Student's t distribution. The logarithm of its square is a LogRatio.
//
// Each function gives NaN unless the degrees of freedom are above 0. They need not be whole, or finite.
#pragma once

#include "core/distributions/log_ratio_quantile.h"

namespace mcpi {

MCPI_PORTABLE double student_t_quantile(double freedom, Tails tails) {
  const double outside = 2 * numeric::smaller(tails.below, tails.above);
  const bool legal = freedom > 0 && outside >= 0;
  if (!legal) return numeric::not_a_number();
  if (outside == 1) return 0;
  const double size = outside == 0
                          ? numeric::infinity()
                          : numeric::exp(log_ratio_quantile(0.5, freedom / 2, {1 - outside, outside}) / 2);
  return tails.below < tails.above ? -size : size;
}

// Infinite at 0 and 1, and NaN beyond them.
MCPI_PORTABLE double t_inv(double p, double freedom) { return student_t_quantile(freedom, {p, 1 - p}); }

MCPI_PORTABLE double t_cdf(double x, double freedom) {
  const double size = numeric::fabs(x);
  const bool legal = freedom > 0 && size >= 0;
  if (!legal) return numeric::not_a_number();
  if (size == 0) return 0.5;
  const double outside =
      size == numeric::infinity() ? 0 : LogRatio(0.5, freedom / 2).at(2 * numeric::log(size)).tails().above;
  return x < 0 ? outside / 2 : 1 - outside / 2;
}

}  // namespace mcpi
