// Compiles the kernels once for each instruction set, and picks one.
#include "cpu/model/kernels.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <numbers>
#include <span>

#include "core/distributions.h"
#include "cpu/model/lanes.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/model/kernels.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>
// Highway's headers come in this order.
#include <hwy/contrib/math/math-inl.h>

// Each of these builds on those before it.
// clang-format off
#include "cpu/model/arithmetic-inl.h"
#include "cpu/model/functions-inl.h"
#include "cpu/model/draws-inl.h"
#include "cpu/model/counts-inl.h"
#include "cpu/model/tabulated-inl.h"
#include "cpu/model/lanes-inl.h"
#include "cpu/model/summaries-inl.h"
#include "cpu/model/bins-inl.h"
// clang-format on

HWY_BEFORE_NAMESPACE();
namespace mcpi::cpu::HWY_NAMESPACE {
namespace {

template <class T>
typename Kernels<T>::Map find_kernel(model::Op op) {
  if (info(op).form == model::Form::kDraw) return find_draw<T>(op);
  const auto kernel = find_arithmetic<T>(op);
  return kernel ? kernel : find_function<T>(op);
}

template <class T>
Kernels<T> kernels() {
  return {HWY_MAX_BYTES, find_kernel<T>, find_counts<T>,  gather<T>,      look_up<T>, mark_nonzero<T>,
          summarize<T>,  sum_products,   place_evenly<T>, cut_weights<T>, sift<T>};
}

Kernels<double> double_kernels() { return kernels<double>(); }
Kernels<float> float_kernels() { return kernels<float>(); }

}  // namespace
}  // namespace mcpi::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace mcpi::cpu {

HWY_EXPORT(double_kernels);
HWY_EXPORT(float_kernels);

template <>
Kernels<double> best_kernels() {
  return HWY_DYNAMIC_DISPATCH(double_kernels)();
}

template <>
Kernels<float> best_kernels() {
  return HWY_DYNAMIC_DISPATCH(float_kernels)();
}

}  // namespace mcpi::cpu
#endif
