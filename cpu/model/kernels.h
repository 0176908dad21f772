// The interpreter's SIMD loops, behind plain function pointers so that nothing else needs Highway.
#pragma once

#include "core/bins/rules.h"
#include "core/distributions/draw_table.h"
#include "core/moments.h"
#include "cpu/model/lanes.h"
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

// The same with no uniform number rounded, for what works in double in both precisions.
template <class T>
struct ExactOperand {
  const T* lanes = nullptr;
  double uniform = 0;

  double operator[](int lane) const { return lanes ? lanes[lane] : uniform; }
};

template <class T>
struct CountOperands {
  ExactOperand<T> a;
  ExactOperand<T> b;
  const u32* words = nullptr;
};

// What each sample adds to a FixedSum: kDigits digits, of which the first belongs to the limb `top`.
template <int kDigits>
struct alignas(64) FixedTerms {
  std::int32_t top[kMaxBatch];
  std::int32_t digits[kDigits][kMaxBatch];
};

struct WeightTerms {
  FixedTerms<3> weights;
  FixedTerms<2> squares;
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

  using DrawCounts = void (*)(const CountOperands<T>& in, T* out, int size);

  int vector_bytes;

  // Null for an operation that has no SIMD form. That of kIndex takes the table's size as `b`.
  Map (*find)(model::Op op);
  DrawCounts (*find_counts)(model::Op op);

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

  // Finds the bin of each of the first `count` values in a histogram.
  void (*place_evenly)(const T* values, int count, EvenRule rule, u32 bins, u32* places);

  // Scales the first `count` weights and cuts them into digits, as Binning::add does. A NaN counts as 0.
  void (*cut_weights)(const T* weights, int count, double scale, WeightTerms& terms);

  // Copies the near values to `near`, which has room for kMinBatch more than there are values.
  Sifted (*sift)(const T* values, int size, QuantileRule rule, T* near);
};

// For the best instruction set that this processor has.
template <class T>
Kernels<T> best_kernels();

}  // namespace mcpi::cpu
