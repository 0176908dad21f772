// Student's t distribution. The logarithm of its square is a LogRatio.
//
// Each function gives NaN unless the degrees of freedom are above 0. They need not be whole, or finite.
#pragma once

#include "core/distributions/log_ratio_quantile.h"

MCPI_BEGIN(mcpi)

MCPI_PORTABLE double student_t_quantile(double freedom, Tails tails) {
  const double outside = 2 * smaller(tails.below, tails.above);
  const bool legal = freedom > 0 && outside >= 0;
  if (!legal) return not_a_number();
  if (outside == 1) return 0;
  const double size = outside == 0
                          ? infinity()
                          : exp(log_ratio_quantile(0.5, freedom / 2, make_tails(1 - outside, outside)) / 2);
  return tails.below < tails.above ? -size : size;
}

// Infinite at 0 and 1, and NaN beyond them.
MCPI_PORTABLE double t_inv(double p, double freedom) {
  return student_t_quantile(freedom, make_tails(p, 1 - p));
}

MCPI_PORTABLE double t_cdf(double x, double freedom) {
  const double size = fabs(x);
  const bool legal = freedom > 0 && size >= 0;
  if (!legal) return not_a_number();
  if (size == 0) return 0.5;
  const double outside =
      size == infinity() ? 0 : tails_nearby(log_ratio_at(log_ratio(0.5, freedom / 2), 2 * log(size))).above;
  return x < 0 ? outside / 2 : 1 - outside / 2;
}

MCPI_END
