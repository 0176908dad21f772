// How one of a program's results is counted into bins. For the host and the device.
//
// A replicate's bins are two arrays of words. Its `sums` merge by adding, and its `ends` by keeping the
// greater, so neither depends on the order of the samples.
#pragma once

#include "core/bins/fixed_sum.h"
#include "core/bins/rules.h"

namespace mcpi {

struct Binning {
  enum class Kind : u32 { kEven, kQuantile };  // NOLINT(performance-enum-size): it is sent as it lies.

  static constexpr u32 kWeightedWords = 1 + WeightSum::kLimbs + SquareSum::kLimbs;

  Kind kind = Kind::kEven;
  int result = 0;
  int weight = -1;    // The result that is each sample's weight, if any.
  u32 bins = 0;       // With the outermost two.
  int rule = 0;       // Where the program's values hold the weights' scale, and after it the rule.
  u32 first_bin = 0;  // Among those of all the binnings, and likewise:
  u32 first_sum = 0;
  u32 first_end = 0;

  MCPI_PORTABLE constexpr bool is_even() const { return kind == Kind::kEven; }
  MCPI_PORTABLE constexpr bool is_weighted() const { return weight >= 0; }

  // A bin's sums are its count, and if it is weighted a WeightSum and a SquareSum.
  MCPI_PORTABLE constexpr u32 sum_of(u32 bin) const {
    return first_sum + bin * (is_weighted() ? kWeightedWords : 1);
  }

  // Only a quantile's bins have ends: the complement of the least value's ordered bits, and the greatest's.
  MCPI_PORTABLE constexpr u32 end_of(u32 bin) const { return first_end + (is_even() ? 0 : 2 * bin); }

  MCPI_PORTABLE constexpr int values() const {
    return 1 + static_cast<int>((is_even() ? sizeof(EvenRule) : sizeof(QuantileRule)) / sizeof(double));
  }

  // These take the program's values.
  MCPI_PORTABLE EvenRule even_rule(const double* all) const {
    const double* own = all + rule + 1;
    return {own[0], own[1], own[2], own[3], own[4]};
  }
  MCPI_PORTABLE QuantileRule quantile_rule(const double* all) const {
    const double* own = all + rule + 1;
    return {own[0], own[1], own[2], own[3], own[4], own[5], own[6]};
  }

  // The rest write through `words`, which has add(sum, amount) and raise(end, to).
  template <class Words>
  MCPI_PORTABLE void note_ends(u32 bin, double value, Words& words) const {
    words.raise(end_of(bin), ~ordered_bits(value));
    words.raise(end_of(bin) + 1, ordered_bits(value));
  }

  // The plain definition, which devices quicken where there are no weights. A sample of no weight is left
  // out.
  template <class Words>
  MCPI_PORTABLE void add(const double* all, u64 point, double value, double its_weight, Words& words) const {
    if (is_weighted() && !(numeric::fabs(its_weight) > 0)) return;
    u32 bin = 0;
    if (is_even()) {
      bin = even_bin(even_rule(all), value, bins);
    } else {
      const QuantileRule own = quantile_rule(all);
      bin = quantile_bin(own, value, bins, is_early(own, point));
      if (has_ends(bin, bins)) note_ends(bin, value, words);
    }
    const u32 count = sum_of(bin);
    words.add(count, 1);
    if (!is_weighted()) return;
    const double scaled = scaled_weight(its_weight, all[rule]);
    WeightSum::add(scaled, [&](int limb, u64 digit) { words.add(count + 1 + limb, digit); });
    SquareSum::add(scaled * scaled,
                   [&](int limb, u64 digit) { words.add(count + 1 + WeightSum::kLimbs + limb, digit); });
  }
};

}  // namespace mcpi
