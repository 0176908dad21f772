// Gathers Moments one value at a time, as a GPU thread does.
#pragma once

#include "core/moments.h"
#include "core/moments/co_moments.h"

namespace mcpi {

// What adding a value did, for a PairAccumulator to follow.
struct Deviation {
  double d;        // As ShiftedSums defines it.
  double rescale;  // The factor applied to earlier values' d. Nearly always 1.
};

// A value costs three additions, four comparisons and a branch that is seldom taken. Up to 2^16 values keep
// the variance to ten digits at worst; merge the Moments of longer runs.
template <class T>
class Accumulator {
 public:
  // `index` names the sample in case its value is not finite, and must rise from call to call.
  MCPI_PORTABLE Deviation add(T value, u64 index) {
    Deviation deviation = {numeric::multiply_add(static_cast<double>(value), scale_, -shift_), 1};
    const bool fits = numeric::fabs(deviation.d) < kLargestDeviation;
    if (!fits) deviation = refit(value, index);
    sum_ += deviation.d;
    squares_ = numeric::multiply_add(deviation.d, deviation.d, squares_);
    note(value);
    return deviation;
  }

  // Adds all the values with one check, or returns false and adds none if one may need more than that, or if
  // they are not all `wanted`.
  template <int kCount>
  MCPI_PORTABLE bool try_add(const T (&values)[kCount], bool wanted = true) {
    double sum = sum_;
    double squares = squares_;
    for (const T value : values) {
      const double d = numeric::multiply_add(static_cast<double>(value), scale_, -shift_);
      sum += d;
      squares = numeric::multiply_add(d, d, squares);
    }
    const bool fit = squares < kLargestDeviation * kLargestDeviation;
    if (!fit || !wanted) return false;
    sum_ = sum;
    squares_ = squares;
    for (const T value : values) note(value);
    return true;
  }

  MCPI_PORTABLE Moments moments() const {
    if (count_ == 0) return {};
    if (!all_finite()) return not_finite_moments(count_, numeric::to_bits(scale_));
    return with_sums({count_, nonzero_, kAllFinite, min_, max_}, sums());
  }

  MCPI_PORTABLE u32 count() const { return count_; }
  MCPI_PORTABLE ShiftedSums sums() const {
    return {all_finite() ? inverse_of_unit(scale_) : 1, shift_, sum_, squares_};
  }

 private:
  static constexpr double kLargestDeviation = 0x1p200;

  MCPI_PORTABLE void note(T value) {
    // A GPU has one instruction for each of these in single precision, and none in double.
    min_ = numeric::kIsDouble<T> ? numeric::smaller(min_, value) : numeric::fmin(min_, value);
    max_ = numeric::kIsDouble<T> ? numeric::larger(max_, value) : numeric::fmax(max_, value);
#ifdef __CUDA_ARCH__
    // The compiler would add to a copy, and then choose.
    asm("{.reg .pred p; setp.ne.u32 p, %1, 0; @p add.u32 %0, %0, 1;}"
        : "+r"(nonzero_)
        : "r"(u32{value != 0}));
#else
    nonzero_ += value != 0;
#endif
    ++count_;
  }

  MCPI_PORTABLE bool all_finite() const { return numeric::fabs(sum_) < numeric::infinity(); }

  // For the first value, one that dwarfs the unit, and every value from the first that is not finite.
  MCPI_PORTABLE Deviation refit(double value, u64 index) {
    if (!all_finite()) return {sum_, 1};
    const bool finite = numeric::fabs(value) < numeric::infinity();
    if (!finite) {
      // The scale is of no more use, and a field for the index would cost every result two registers.
      scale_ = numeric::from_bits(index);
      shift_ = numeric::not_a_number();
      return {shift_, 1};
    }
    const double scale = inverse_of_unit(unit_of(value));
    const double rescale = count_ == 0 ? 0 : inverse_of_unit(scale_) * scale;
    scale_ = scale;
    shift_ = count_ == 0 ? value * scale : shift_ * rescale;
    sum_ *= rescale;
    squares_ = squares_ * rescale * rescale;
    return {value * scale - shift_, rescale};
  }

  double scale_ = 1;
  double shift_ = numeric::not_a_number();  // Sends the first value to refit.
  double sum_ = 0;
  double squares_ = 0;
  T min_ = static_cast<T>(numeric::infinity());
  T max_ = static_cast<T>(-numeric::infinity());
  u32 nonzero_ = 0;
  u32 count_ = 0;
};

// Follows two accumulators that take their values in step.
class PairAccumulator {
 public:
  MCPI_PORTABLE void add(Deviation x, Deviation y) {
    products_ = numeric::multiply_add(x.d, y.d, products_ * x.rescale * y.rescale);
  }

  template <class T>
  MCPI_PORTABLE CoMoments moments(const Accumulator<T>& x, const Accumulator<T>& y) const {
    return co_moments(x.count(), x.sums(), y.sums(), products_);
  }

 private:
  double products_ = 0;
};

}  // namespace mcpi
