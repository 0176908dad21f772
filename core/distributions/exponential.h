// The exponential distribution with rate 1.
#pragma once

#include "core/distributions/uniform.h"

MCPI_BEGIN(mcpi)

// -log(1 - u), from 1.2e-10 to 22.9, within 3 ulps. Adding back what 1 - u rounds away does the work of
// log1p, so that both halves share one logarithm.
MCPI_PORTABLE float exponential_float(u32 word) {
  const float u = uniform_float(word);
  const bool lower = u < 0.5f;
  const float rest = lower ? 1 - u : uniform_float(~word);
  const float lost = lower ? u - (1 - rest) : 0;
  return lost - log(rest);
}

#if MCPI_DOUBLES
MCPI_PORTABLE double exponential_double(u32 word) { return -log(uniform_double(~word)); }
#endif

MCPI_END
