// The exponential distribution with rate 1.
#pragma once

#include "core/distributions/uniform.h"

namespace mcpi {

// -log(1 - u), from 1.2e-10 to 22.9, within 3 ulps.
template <class T>
MCPI_PORTABLE T standard_exponential(u32 word) {
  if constexpr (numeric::kIsDouble<T>) {
    return -numeric::log(uniform_complement<T>(word));
  } else {
    // Adding back what 1 - u rounds away does the work of log1p, so that both halves share one logarithm.
    const T u = standard_uniform<T>(word);
    const bool lower = u < T{0.5};
    const T rest = lower ? 1 - u : uniform_complement<T>(word);
    const T lost = lower ? u - (1 - rest) : 0;
    return lost - numeric::log(rest);
  }
}

}  // namespace mcpi
