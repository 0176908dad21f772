// What core/numeric.h gives, in OpenCL C. Only that file includes this.
#pragma once

#define multiply_add fma
#define quick_divide(a, b) ((a) / (b))
#define load_word(address) (*(address))
#define polynomial(terms, x) horner(terms, sizeof(terms) / sizeof(double), x)
#define float_polynomial(terms, x) float_horner(terms, sizeof(terms) / sizeof(float), x)

#define MCPI_HORNER(name, Number)                                                 \
  MCPI_PORTABLE Number name(const Number* terms, int count, Number x) {           \
    Number sum = terms[count - 1];                                                \
    MCPI_UNROLL for (int i = count - 2; i >= 0; --i) sum = fma(sum, x, terms[i]); \
    return sum;                                                                   \
  }

MCPI_HORNER(float_horner, float)

MCPI_STRUCT(FloatPair) { float first, second; };

MCPI_PORTABLE u32 float_bits(float value) { return as_uint(value); }

MCPI_PORTABLE FloatPair load_float_pair(__global const void* address) {
  const float2 loaded = *(__global const float2*)address;
  return (FloatPair){loaded.x, loaded.y};
}

#if MCPI_DOUBLES
#pragma OPENCL EXTENSION cl_khr_fp64 : enable

MCPI_HORNER(horner, double)

MCPI_STRUCT(Pair) { double first, second; };

MCPI_PORTABLE u64 to_bits(double value) { return as_ulong(value); }
MCPI_PORTABLE double from_bits(u64 bits) { return as_double(bits); }
MCPI_PORTABLE double smaller(double a, double b) { return b < a ? b : a; }
MCPI_PORTABLE double larger(double a, double b) { return b > a ? b : a; }
MCPI_PORTABLE u32 whole_part(double value, u32 most) { return min(convert_uint_sat(value), most); }

MCPI_PORTABLE Pair load_pair(__global const void* address) {
  const double2 loaded = *(__global const double2*)address;
  return (Pair){loaded.x, loaded.y};
}
#endif
