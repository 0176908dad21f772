#include "cpu/model/binner.h"

#include <algorithm>
#include <array>

namespace mcpi::cpu {
namespace {

// Gives how many of the values it has counted. It leaves the rest to the plain definition.
template <class T>
int count_quickly(const Kernels<T>& kernels, const Binning& binning, const double* all, const T* values,
                  u64 first, int count, BinWords words) {
  if (binning.is_even()) {
    kernels.count_evenly(values, count, binning.even_rule(all), binning.bins, &words.sums[binning.first_sum]);
    return count;
  }
  const QuantileRule rule = binning.quantile_rule(all);
  if (rule.is_early(first)) return 0;
  const int whole = count / kMinBatch * kMinBatch;
  std::array<T, kMaxBatch + kMinBatch> near;  // NOLINT(cppcoreguidelines-pro-type-member-init)
  const Sifted sifted = kernels.sift(values, whole, rule, near.data());
  words.add(binning.sum_of(0), sifted.below);
  words.add(binning.sum_of(binning.bins / 2), sifted.at_centre);
  words.add(binning.sum_of(binning.bins - 1), whole - sifted.below - sifted.at_centre - sifted.near);
  for (int i = 0; i < sifted.near; ++i) binning.add(all, first, near[i], 1, words);
  return whole;
}

}  // namespace

template <class T>
void add_to_bins(const BoundProgram& bound, Batch<T>& batch, u64 first, int count, BinWords words) {
  const Kernels<T> kernels = best_kernels<T>();
  const double* all = bound.values.data();
  std::array<T, kMaxBatch> weights;  // NOLINT(cppcoreguidelines-pro-type-member-init)
  for (const Binning& binning : bound.program.binnings) {
    const bool weighted = binning.is_weighted();
    if (weighted) std::copy_n(batch.result(binning.weight), count, weights.begin());
    const T* values = batch.result(binning.result);
    for (int i = weighted ? 0 : count_quickly(kernels, binning, all, values, first, count, words); i < count;
         ++i)
      binning.add(all, first + i, values[i], weighted ? weights[i] : 1, words);
  }
}

template void add_to_bins(const BoundProgram&, Batch<float>&, u64, int, BinWords);
template void add_to_bins(const BoundProgram&, Batch<double>&, u64, int, BinWords);

}  // namespace mcpi::cpu
