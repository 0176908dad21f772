// The gamma distribution with scale 1, and the beta distribution.
#pragma once

#include "core/distributions/log_ratio_quantile.h"

MCPI_BEGIN(mcpi)

// NaN unless the shape is positive and finite.
MCPI_PORTABLE double gamma_quantile(double shape, Tails tails) {
  if (!is_positive_and_finite(shape)) return not_a_number();
  return shape * exp(log_ratio_quantile(shape, infinity(), tails));
}

// NaN unless both shapes are positive and finite.
MCPI_PORTABLE double beta_quantile(double a, double b, Tails tails) {
  if (!is_positive_and_finite(a) || !is_positive_and_finite(b)) {
    return not_a_number();
  }
  return 1 / (1 + exp(log(b) - log(a) - log_ratio_quantile(a, b, tails)));
}

MCPI_END
