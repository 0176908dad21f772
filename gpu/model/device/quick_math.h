// Some functions for all but rare operands, with no branch. CUDA's own branch in every call, which keeps a
// thread's samples from interleaving, or take longer. This compiles for the host too, where tests check it.
#pragma once

#include "core/numeric.h"

namespace mcpi::gpu {

// A value, unless the operands were among the rare ones that need a slower way.
template <class T>
struct Quick {
  T value;
  bool valid;
};

// A double's high word, read as a float, rises with it, and is NaN if it is NaN, infinite or over 2^1017.
// Comparing those spares the unit for doubles.
MCPI_PORTABLE float rough_size(double value) {
  const u32 high = high_word(numeric::to_bits(value));
#ifdef __CUDA_ARCH__
  return fabsf(__uint_as_float(high));
#else
  return std::fabs(std::bit_cast<float>(high));
#endif
}

MCPI_PORTABLE float rough_size(float value) { return numeric::fabs(value); }

// The last step leaves an error of half an ulp and a millionth, so an exact quotient stays exact. It needs a
// remainder that does not underflow. Any divisor without a normal inverse gives 0 or NaN here.
template <class T>
MCPI_PORTABLE Quick<T> quick_quotient(T a, T b) {
  constexpr float kLeast = 0x1p-100f;
  const T inverse = numeric::quick_divide(T{1}, b);
  const T estimate = a * inverse;
  const T quotient = numeric::fma(numeric::fma(-b, estimate, a), inverse, estimate);
  return {quotient, rough_size(a) >= kLeast && rough_size(quotient) >= kLeast};
}

// Entry j is 2^(j/32), with j * 2^47 taken from its bits. Adding k * 2^47 to those of entry k % 32 then gives
// 2^(k/32).
struct PowersOfTwo {
  u64 bits[32] = {0x3FF0000000000000, 0x3FEFD9B0D3158574, 0x3FEFB5586CF9890F, 0x3FEF9301D0125B51,
                  0x3FEF72B83C7D517B, 0x3FEF54873168B9AA, 0x3FEF387A6E756238, 0x3FEF1E9DF51FDEE1,
                  0x3FEF06FE0A31B715, 0x3FEEF1A7373AA9CB, 0x3FEEDEA64C123422, 0x3FEECE086061892D,
                  0x3FEEBFDAD5362A27, 0x3FEEB42B569D4F82, 0x3FEEAB07DD485429, 0x3FEEA47EB03A5585,
                  0x3FEEA09E667F3BCD, 0x3FEE9F75E8EC5F74, 0x3FEEA11473EB0187, 0x3FEEA589994CCE13,
                  0x3FEEACE5422AA0DB, 0x3FEEB737B0CDC5E5, 0x3FEEC49182A3F090, 0x3FEED503B23E255D,
                  0x3FEEE89F995AD3AD, 0x3FEEFF76F2FB5E47, 0x3FEF199BDD85529C, 0x3FEF3720DCEF9069,
                  0x3FEF5818DCFBA487, 0x3FEF7C97337B9B5F, 0x3FEFA4AFA2A490DA, 0x3FEFD0765B6E4540};
};

// Tang's method (1989), within 1.1 ulps. entry_of(k) gives entry k % 32 of PowersOfTwo.
template <class EntryOf>
MCPI_PORTABLE Quick<double> quick_exp(double x, EntryOf entry_of) {
  constexpr double kRounder = 0x1.8p52;
  constexpr double kStep = 0x1.62e42fefa39efp-6;  // log(2) / 32
  constexpr double kRestOfStep = 0x1.abc9e3b39803fp-61;

  const double rounded = numeric::fma(x, 1 / kStep, kRounder);
  const double steps = rounded - kRounder;
  const u32 k = low_word(numeric::to_bits(rounded));
  const double r = numeric::fma(-steps, kRestOfStep, numeric::fma(-steps, kStep, x));

  const u64 entry = entry_of(k);
  const double power = numeric::from_bits(u64{high_word(entry) + (k << 15)} << 32 | low_word(entry));
  const double series[] = {1, 0.5, 1.0 / 6, 1.0 / 24, 0x1.11111p-7, 0x1.6c16cp-10};
  return {numeric::fma(power * r, polynomial(series, r), power), rough_size(x) < rough_size(700.0)};
}

MCPI_PORTABLE float with_sign_flipped(float value, u32 sign) {
#ifdef __CUDA_ARCH__
  return __uint_as_float(numeric::float_bits(value) ^ sign);
#else
  return std::bit_cast<float>(numeric::float_bits(value) ^ sign);
#endif
}

// The hardware's own functions, which are within two ulps.
MCPI_PORTABLE float rough_exp2(float x) {
#ifdef __CUDA_ARCH__
  asm("ex2.approx.ftz.f32 %0, %0;" : "+f"(x));
  return x;
#else
  return std::exp2(x);
#endif
}

MCPI_PORTABLE float rough_inverse_root(float x) {
#ifdef __CUDA_ARCH__
  asm("rsqrt.approx.ftz.f32 %0, %0;" : "+f"(x));
  return x;
#else
  return 1 / std::sqrt(x);
#endif
}

// The power of two, corrected for what rounding took from its exponent. Leaving out the low part of log(2)
// adds a relative 2.8e-9 |x| to its error, which is a twentieth of what rounding x itself may.
MCPI_PORTABLE Quick<float> quick_exp(float x) {
  const float exponent = x * 0x1.715476p0f;
  const float power = rough_exp2(exponent);
  return {numeric::fma(power, numeric::fma(exponent, -0x1.62e43p-1f, x), power), rough_size(x) < 87};
}

// One step of Newton's method, as in CUDA's own, which rounds correctly. Infinity gives NaN here.
MCPI_PORTABLE Quick<float> quick_root(float x) {
  const float inverse = rough_inverse_root(x);
  const float estimate = x * inverse;
  const float root = numeric::fma(numeric::fma(-estimate, estimate, x), inverse * 0.5f, estimate);
  return {root, root >= 0x1p-50f};
}

// sin(x + kQuarters * pi / 2), for kQuarters of 0 or 1. It is the sine of the distance to the nearest zero,
// with pi in three parts. Within 2.5 ulps.
template <int kQuarters>
MCPI_PORTABLE Quick<float> quick_sine(float x) {
  constexpr float kRounder = 0x1.8p23f;
  constexpr float kInversePi = 0x1.45f306p-2f;
  const float rounded =
      kQuarters == 0 ? numeric::fma(x, kInversePi, kRounder) : numeric::fma(x, kInversePi, 0.5f) + kRounder;
  const float turns = rounded - kRounder - 0.5f * kQuarters;
  float r = numeric::fma(turns, -0x1.921fb6p1f, x);
  r = numeric::fma(turns, 0x1.777a5cp-24f, r);
  r = numeric::fma(turns, 0x1.ee59dap-49f, r);
  r = with_sign_flipped(r, numeric::float_bits(rounded) << 31);
  const float series[] = {-0x1.55554cp-3f, 0x1.110ec8p-7f, -0x1.9f6dcap-13f, 0x1.5d9d0ap-19f};
  const float square = r * r;
  return {numeric::fma(r * square, polynomial(series, square), r), rough_size(x) < 0x1p15f};
}

}  // namespace mcpi::gpu
