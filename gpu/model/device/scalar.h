// The instructions of model/ir/op.h that take more than an expression, for CUDA and OpenCL alike.
//
// The generated source defines Real, MCPI_SINGLE and MCPI_COMPACT before it includes this.
#pragma once

#include "core/distributions/exponential.h"

// A large program calls what a small one inlines, which bounds the time to compile it.
#if MCPI_COMPACT
#define MCPI_COSTLY MCPI_PORTABLE_LONG
#else
#define MCPI_COSTLY MCPI_PORTABLE
#endif

#define MCPI_UNLESS_NAN(Type, a, b, answer) ((a) != (a) || (b) != (b) ? (Type)MCPI_NAN : (Type)(answer))

#ifdef __OPENCL_C_VERSION__
#define MCPI_NAN NAN
#else
#define MCPI_NAN not_a_number()
#endif

MCPI_BEGIN(mcpi::gpu)

MCPI_PORTABLE Real unless_nan(Real index, Real cell) { return MCPI_UNLESS_NAN(Real, index, index, cell); }

MCPI_PORTABLE Real checked_index(Real a, int size) {
  return a >= 1 && a <= size && a == floor(a) ? a - 1 : (Real)MCPI_NAN;
}

// The checker proved the index in range with the host's arithmetic. A stray address would end every job on
// the device, so that proof is not relied on.
MCPI_PORTABLE u32 within(int index, u32 size) { return min((u32)index, size - 1); }

#if MCPI_SINGLE
MCPI_PORTABLE Real draw_uniform(u32 word) { return uniform_float(word); }
MCPI_COSTLY Real draw_exponential(u32 word) { return exponential_float(word); }
#else
// As uniform_double. A word is the low half of a double near 2^20, which spares a slow conversion.
MCPI_PORTABLE Real draw_uniform(u32 word) { return from_bits(to_bits(0x1p20) | word) - (0x1p20 - 0x1p-33); }
MCPI_COSTLY Real draw_exponential(u32 word) { return exponential_double(word); }
#endif

#if MCPI_DOUBLES
MCPI_PORTABLE Real draw_integer(double count, u32 word) { return (Real)floor(count * uniform_double(word)); }

// For indices and loop bounds. A device's pow may miss a whole number by an ulp, where the host's does not.
MCPI_COSTLY double whole_pow(double base, double exponent) {
  if (base != floor(base) || exponent != floor(exponent)) return pow(base, exponent);
  const double power = rint(pow(base, fabs(exponent)));
  return exponent < 0 ? 1 / power : power;
}

// Likewise: CUDA's log2(8) is an ulp below 3.
MCPI_COSTLY double whole_log2(double a) {
  int exponent = 0;
  return frexp(a, &exponent) == 0.5 ? exponent - 1 : log2(a);
}
#endif

MCPI_END
