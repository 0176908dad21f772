// The draws and functions of core/distributions.h that work in double, and are too long to inline. For CUDA
// and OpenCL alike.
#pragma once

#include "core/distributions.h"

MCPI_BEGIN(mcpi::gpu)

// Each has its row's name, and all but the first take the same operands.
MCPI_PORTABLE_LONG Real draw_poisson(double mean, u32 word) { return (Real)poisson(mean, word); }

MCPI_PORTABLE_LONG Real draw_gamma(double shape, double unused, u32 word) {
  return (Real)gamma_quantile(shape, tails_of(word));
}

MCPI_PORTABLE_LONG Real draw_beta(double a, double b, u32 word) {
  return (Real)beta_quantile(a, b, tails_of(word));
}

MCPI_PORTABLE_LONG Real draw_student_t(double freedom, double unused, u32 word) {
  return (Real)student_t_quantile(freedom, tails_of(word));
}

MCPI_PORTABLE_LONG Real draw_truncated_normal(double low, double high, u32 word) {
  return (Real)truncated_normal_from_mode(low, high, tails_of(word));
}

MCPI_PORTABLE_LONG Real draw_binomial(double n, double p, u32 word) {
  return (Real)binomial_quantile(n, p, tails_of(word));
}

MCPI_PORTABLE_LONG Real draw_negative_binomial(double successes, double p, u32 word) {
  return (Real)negative_binomial_quantile(successes, p, tails_of(word));
}

MCPI_PORTABLE_LONG Real real_t_cdf(Real x, Real freedom) { return (Real)t_cdf(x, freedom); }
MCPI_PORTABLE_LONG Real real_t_inv(Real p, Real freedom) { return (Real)t_inv(p, freedom); }
MCPI_PORTABLE_LONG Real real_log_beta(Real a, Real b) { return (Real)log_beta(a, b); }

MCPI_END
