// The interpreter's SIMD loops, behind plain function pointers so that nothing else needs Highway.
#pragma once

#include "core/bins/rules.h"
#include "core/distributions/draw_table.h"
#include "core/moments.h"
#include "model/ir/program.h"

namespace mcpi::cpu {

// A number for each sample of a batch.
template <class T>
struct Operand {
  const T* lanes = nullptr;
  T uniform = 0;  // Stands for every lane if `lanes` is null.
};

template <class T>
struct Operands {
  Operand<T> a;
  Operand<T> b;
  Operand<T> c;
  const u32* words = nullptr;
};

struct BatchMoments {
  Moments moments;
  ShiftedSums sums;
};

// How many values lie below a quantile's window, at its centre, and elsewhere in it.
struct Sifted {
  int below = 0;
  int at_centre = 0;
  int near = 0;
};

// Arrays are aligned to 64 bytes, and hold a multiple of kMinBatch numbers.
template <class T>
struct Kernels {
  // `out` may be one of the operands.
  using Map = void (*)(const Operands<T>& in, T* out, int size);

  // Null for an operation that has no SIMD form. That of kIndex takes the table's size as `b`.
  Map (*find)(model::Op op);

  // Reads `values` at indices that are whole numbers, and gives NaN for one that is NaN.
  void (*gather)(const double* values, const T* indices, T* out, int size);

  // The draws of at most kMaxBatch words, from a table that is not blank.
  void (*look_up)(DrawTable table, const u32* words, T* out, int size);

  // Sets the bit of each value that is not 0, and clears the others, up to a whole word.
  void (*mark_nonzero)(const T* values, int size, u64* bits);

  // Summarizes the first `count` values, which belong to the samples from `first`. Leaves each one's d, as
  // ShiftedSums defines it, in `deviations`, padded with zeros. The bits don't depend on the instruction set.
  BatchMoments (*summarize)(const T* values, u64 first, int count, double* deviations);

  // The sum of the products of two such arrays.
  double (*sum_products)(const double* x, const double* y, int count);

  // Adds the first `count` values to the counts of a histogram's bins.
  void (*count_evenly)(const T* values, int count, EvenRule rule, u32 bins, u64* counts);

  // Copies the near values to `near`, which has room for kMinBatch more than there are values.
  Sifted (*sift)(const T* values, int size, QuantileRule rule, T* near);
};

// For the best instruction set that this processor has.
template <class T>
Kernels<T> best_kernels();

}  // namespace mcpi::cpu
