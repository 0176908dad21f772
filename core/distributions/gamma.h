// The gamma distribution with scale 1, and the beta distribution.
#pragma once

#include "core/distributions/log_ratio_quantile.h"

namespace mcpi {

// NaN unless the shape is positive and finite.
MCPI_PORTABLE double gamma_quantile(double shape, Tails tails) {
  if (!numeric::is_positive_and_finite(shape)) return numeric::not_a_number();
  return shape * numeric::exp(log_ratio_quantile(shape, numeric::infinity(), tails));
}

// NaN unless both shapes are positive and finite.
MCPI_PORTABLE double beta_quantile(double a, double b, Tails tails) {
  if (!numeric::is_positive_and_finite(a) || !numeric::is_positive_and_finite(b)) {
    return numeric::not_a_number();
  }
  return 1 / (1 + numeric::exp(numeric::log(b) - numeric::log(a) - log_ratio_quantile(a, b, tails)));
}

}  // namespace mcpi
