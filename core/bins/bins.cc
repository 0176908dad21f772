#include "core/bins/bins.h"

#include <functional>

namespace mcpi {
namespace {

BinTotal read_bin(const Binning& binning, u32 bin, std::span<const double> values, BinWords words) {
  const u64* sums = &words.sums[binning.sum_of(bin)];
  const auto count = static_cast<double>(sums[0]);
  BinTotal total{count, count, count};
  if (binning.is_weighted()) {
    total.weight = WeightSum::value(sums + 1);
    total.squares = SquareSum::value(sums + 1 + WeightSum::kLimbs);
  }
  if (binning.is_even() || count == 0) return total;
  if (bin == binning.bins / 2) {
    total.least = total.greatest = binning.quantile_rule(values.data()).centre;
  } else if (words.ends[binning.end_of(bin)] != 0) {
    total.least = from_ordered_bits(~words.ends[binning.end_of(bin)]);
    total.greatest = from_ordered_bits(words.ends[binning.end_of(bin) + 1]);
  }
  return total;
}

}  // namespace

BinSizes::BinSizes(std::span<const Binning> binnings) {
  if (binnings.empty()) return;
  const Binning& last = binnings.back();
  bins = last.first_bin + last.bins;
  sums = last.sum_of(last.bins);
  ends = last.end_of(last.bins);
}

void BinWords::merge(std::span<const u64> more) const {
  std::ranges::transform(sums, more, sums.begin(), std::plus());
  std::ranges::transform(ends, more.subspan(sums.size()), ends.begin(),
                         [](u64 a, u64 b) { return std::max(a, b); });
}

void BinWords::carry(std::span<const Binning> binnings) const {
  for (const Binning& binning : binnings) {
    for (u32 bin = 0; binning.is_weighted() && bin < binning.bins; ++bin) {
      WeightSum::carry(&sums[binning.sum_of(bin) + 1]);
      SquareSum::carry(&sums[binning.sum_of(bin) + 1 + WeightSum::kLimbs]);
    }
  }
}

BinTotal& BinTotal::operator+=(const BinTotal& other) {
  count += other.count;
  weight += other.weight;
  squares += other.squares;
  least = std::min(least, other.least);
  greatest = std::max(greatest, other.greatest);
  return *this;
}

std::vector<BinTotal> read_bins(std::span<const Binning> binnings, std::span<const double> values,
                                BinWords words) {
  std::vector<BinTotal> totals;
  totals.reserve(BinSizes(binnings).bins);
  for (const Binning& binning : binnings) {
    for (u32 bin = 0; bin < binning.bins; ++bin) totals.push_back(read_bin(binning, bin, values, words));
  }
  return totals;
}

}  // namespace mcpi
