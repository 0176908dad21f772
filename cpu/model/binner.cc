#include "cpu/model/binner.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace mcpi::cpu {
namespace {

using Places = std::array<u32, kMaxBatch>;

template <class T>
void count_evenly(const Kernels<T>& kernels, const Binning& binning, const double* all, const T* values,
                  int count, BinWords words) {
  alignas(64) Places places;  // NOLINT(cppcoreguidelines-pro-type-member-init)
  kernels.place_evenly(values, count, binning.even_rule(all), binning.bins, places.data());
  u64* const counts = &words.sums[binning.first_sum];
#pragma GCC unroll 4
  for (int i = 0; i < count; ++i) ++counts[places[i]];
}

template <class T>
void count_about_quantile(const Kernels<T>& kernels, const Binning& binning, const double* all,
                          const T* values, u64 first, int count, BinWords words) {
  const QuantileRule rule = binning.quantile_rule(all);
  const int whole = is_early(rule, first) ? 0 : count / kMinBatch * kMinBatch;
  std::array<T, kMaxBatch + kMinBatch> near;  // NOLINT(cppcoreguidelines-pro-type-member-init)
  const Sifted sifted = kernels.sift(values, whole, rule, near.data());
  words.add(binning.sum_of(0), sifted.below);
  words.add(binning.sum_of(binning.bins / 2), sifted.at_centre);
  words.add(binning.sum_of(binning.bins - 1), whole - sifted.below - sifted.at_centre - sifted.near);
  for (int i = 0; i < sifted.near; ++i) binning.add(all, first, near[i], 1, words);
  for (int i = whole; i < count; ++i) binning.add(all, first + i, values[i], 1, words);
}

template <int kDigits>
void add_term(const FixedTerms<kDigits>& terms, int i, u64* limbs) {
  u64* const top = limbs + terms.top[i];
  for (int k = 0; k < kDigits; ++k) top[-k] += static_cast<u64>(std::int64_t{terms.digits[k][i]});
}

template <class T>
void add_weighted(const Kernels<T>& kernels, const Binning& binning, const double* all, const T* values,
                  const T* weights, u64 first, int count, BinWords words) {
  WeightTerms terms;  // NOLINT(cppcoreguidelines-pro-type-member-init)
  kernels.cut_weights(weights, count, all[binning.rule], terms);
  u64* const sums = &words.sums[binning.first_sum];
  const auto add = [&](int i, u32 bin) {
    u64* const own = sums + u64{bin} * Binning::kWeightedWords;
    own[0] += std::abs(weights[i]) > 0;
    add_term(terms.weights, i, own + 1);
    add_term(terms.squares, i, own + 1 + WeightSum::kLimbs);
  };

  if (binning.is_even()) {
    alignas(64) Places places;  // NOLINT(cppcoreguidelines-pro-type-member-init)
    kernels.place_evenly(values, count, binning.even_rule(all), binning.bins, places.data());
    for (int i = 0; i < count; ++i) add(i, places[i]);
    return;
  }
  const QuantileRule rule = binning.quantile_rule(all);
  const bool may_be_far = !is_early(rule, first);
  const u32 last_bin = binning.bins - 1;
  for (int i = 0; i < count; ++i) {
    // Counted, since a branch on the side would be a toss-up at a median.
    const u32 above = values[i] > rule.near_high;
    const u32 below = values[i] < rule.near_low;
    if (may_be_far && above + below == 1) {
      add(i, above * last_bin);
    } else if (std::abs(weights[i]) > 0) {
      const u32 bin = quantile_bin(rule, values[i], binning.bins, is_early(rule, first + i));
      if (has_ends(bin, binning.bins)) binning.note_ends(bin, values[i], words);
      add(i, bin);
    }
  }
}

}  // namespace

template <class T>
void add_to_bins(const BoundProgram& bound, Batch<T>& batch, u64 first, int count, BinWords words) {
  const Kernels<T> kernels = best_kernels<T>();
  const double* all = bound.values.data();
  alignas(64) std::array<T, kMaxBatch> weights;  // NOLINT(cppcoreguidelines-pro-type-member-init)
  const u64 lanes = divide_up(count, kMinBatch) * kMinBatch;
  for (const Binning& binning : bound.program.binnings) {
    if (binning.is_weighted()) std::copy_n(batch.result(binning.weight), lanes, weights.begin());
    const T* values = batch.result(binning.result);
    if (binning.is_weighted()) {
      add_weighted(kernels, binning, all, values, weights.data(), first, count, words);
    } else if (binning.is_even()) {
      count_evenly(kernels, binning, all, values, count, words);
    } else {
      count_about_quantile(kernels, binning, all, values, first, count, words);
    }
  }
}

template void add_to_bins(const BoundProgram&, Batch<float>&, u64, int, BinWords);
template void add_to_bins(const BoundProgram&, Batch<double>&, u64, int, BinWords);

}  // namespace mcpi::cpu
