// Draws by inversion, in float or double, for the host and the devices.
//
// Each takes one 32-bit word, which stands for the centre of its cell: u = (word + 1/2) / 2^32. Draws rise
// with the word, and both tails keep all 32 bits in both precisions. Those that work in double alone
// take the word's Tails.
#pragma once

#include "core/distributions/binomial.h"
#include "core/distributions/draw_table.h"
#include "core/distributions/exponential.h"
#include "core/distributions/gamma.h"
#include "core/distributions/normal.h"
#include "core/distributions/poisson.h"
#include "core/distributions/student_t.h"
#include "core/distributions/truncated_normal.h"
#include "core/distributions/uniform.h"

#ifdef __cplusplus
namespace mcpi {

// For code that serves both precisions.
template <class T>
MCPI_PORTABLE T standard_uniform(u32 word) {
  return kIsDouble<T> ? static_cast<T>(uniform_double(word)) : uniform_float(word);
}

template <class T>
MCPI_PORTABLE T uniform_complement(u32 word) {
  return standard_uniform<T>(~word);
}

template <class T>
MCPI_PORTABLE T standard_exponential(u32 word) {
  return kIsDouble<T> ? static_cast<T>(exponential_double(word)) : exponential_float(word);
}

template <class T>
MCPI_PORTABLE T standard_normal(u32 word) {
  return kIsDouble<T> ? static_cast<T>(normal_double(word)) : normal_float(word);
}

}  // namespace mcpi
#endif
