// What a model's generated statements use. A work-item evaluates kWidth consecutive points together.
//
// The generated source defines MCPI_WIDTH, MCPI_CELLS, kDimension, kOwnDimension, kItemPoints and what
// scalar.h needs. It then includes one file of points/, each of which gives a sampler's words as
// core/point_stream.h does:
//
//   points_at(launch, inputs, point)              for a work-item's first point
//   start_sample(points, launch)                  before each step
//   next_words(points, launch, inputs, words)     the next coordinate of each sample
//   skip_words(points, launch, inputs, count)     moves past that many coordinates
#pragma once

// Each statement is one operation, and OpenCL's own rule fuses only within a statement.
#ifdef __clang__
#pragma clang fp contract(fast)
#endif

#include "gpu/model/device/quick_normal.h"
#include "gpu/model/device/scalar.h"
#include "gpu/opencl/device/launch.h"

enum { kWidth = MCPI_WIDTH };

#define MCPI_PASTE(a, b) a##b
#define MCPI_VECTOR(type, width) MCPI_PASTE(type, width)

#if MCPI_WIDTH == 1
typedef Real Reals;
#elif MCPI_SINGLE
typedef MCPI_VECTOR(float, MCPI_WIDTH) Reals;
#else
typedef MCPI_VECTOR(double, MCPI_WIDTH) Reals;
#endif

#if MCPI_SINGLE
typedef NormalLine NormalEntry;
MCPI_COSTLY Real draw_normal(__global const NormalLine* lines, u32 word) {
  return normal_from_lines(lines, word);
}
#else
typedef NormalNode NormalEntry;
MCPI_COSTLY Real draw_normal(__global const NormalNode* nodes, u32 word) {
  return normal_from_nodes(nodes, word);
}
#endif

MCPI_STRUCT(Inputs) {
  __global const Real* values_as_Real;
  __global const Sum* values_as_double;
  __global const NormalEntry* normals;
  __global const u32* draw_tables;  // As FixedDraws::tabulate lays them out.
  __global const int* places;       // As in WideLayout.
  __global const u32* sampler;      // MRG31k3p's jumps, or what axes.cl wrote.
};

// Of the tables that are too large for a work-item to hold. Those of a work-group lie side by side.
MCPI_PORTABLE __global Real* cell_in(__global Real* table, u32 cell, int sample) {
  return table + (cell * kWidth + sample) * kModelItems;
}

MCPI_PORTABLE void write_result(const Launch launch, __global Real* row, u32 result, Reals samples) {
  *(__global Reals*)(row + (u64)result * launch.stride) = samples;
}

// For a wide kernel, whose code does not grow with its results.
MCPI_PORTABLE void copy_results(const Launch launch, const Inputs inputs, __global Real* cells,
                                __global Real* row) {
  for (u32 result = 0; result < launch.results; ++result, row += launch.stride) {
    const int place = inputs.places[result];
    for (int sample = 0; sample < kWidth; ++sample)
      row[sample] = place >= 0 ? *cell_in(cells, place, sample) : inputs.values_as_Real[~place];
  }
}

#if MCPI_EXACT_DIVISION
MCPI_PORTABLE float quotient(float a, float b) { return a / b; }
MCPI_PORTABLE float root(float a) { return sqrt(a); }
#else
// The device's own may be three ulps out, so that floor(6 / 3) is 1. One step of Newton's method mends that.
MCPI_PORTABLE float refined(float rough, float step) {
  return isfinite(step) && step != 0 ? rough + step : rough;
}
MCPI_COSTLY float quotient(float a, float b) { return refined(a / b, fma(-b, a / b, a) / b); }
MCPI_COSTLY float root(float a) { return refined(sqrt(a), fma(-sqrt(a), sqrt(a), a) / (2 * sqrt(a))); }
#endif

#if MCPI_DOUBLES
MCPI_PORTABLE double exact_product(double a, double b) {
  const volatile double product = a * b;
  return product;
}
#endif
