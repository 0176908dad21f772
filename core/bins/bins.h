// A replicate's bins on the host: their words, and what those come to.
#pragma once

#include <algorithm>
#include <limits>
#include <span>
#include <vector>

#include "core/bins/binning.h"

namespace mcpi {

// A view of a replicate's words, for Binning to write through.
struct BinWords {
  std::span<u64> sums;
  std::span<u64> ends;

  void add(u32 sum, u64 amount) const { sums[sum] += amount; }
  void raise(u32 end, u64 to) const { ends[end] = std::max(ends[end], to); }

  void merge(std::span<const u64> more) const;

  // Makes room in the fixed-point sums for more, and gives each its one form.
  void carry(std::span<const Binning> binnings) const;
};

// Of a program's binnings together, in one replicate.
struct BinSizes {
  explicit BinSizes(std::span<const Binning> binnings);

  u32 bins = 0;
  u32 sums = 0;
  u32 ends = 0;

  // In one array, the sums come first.
  u64 words() const { return u64{sums} + ends; }
  BinWords split(std::span<u64> words) const { return {words.first(sums), words.subspan(sums, ends)}; }
};

// Where there are no weights, each sample's is 1.
struct BinTotal {
  double count = 0;
  double weight = 0;
  double squares = 0;  // Of the weights.
  double least = std::numeric_limits<double>::infinity();
  double greatest = -std::numeric_limits<double>::infinity();

  BinTotal& operator+=(const BinTotal& other);

  // How many samples of equal weight would be worth as much.
  double effective_count() const { return squares > 0 ? weight / squares * weight : 0; }
};

// By bin. Weights stay as they were scaled.
std::vector<BinTotal> read_bins(std::span<const Binning> binnings, std::span<const double> values,
                                BinWords words);

}  // namespace mcpi
