// What a quantile's bins tell of the values that fell in them. A rank is a weight, counted from the least.
#pragma once

#include <span>
#include <vector>

#include "core/bins/bins.h"
#include "core/intervals.h"
#include "core/moments/value_range.h"

namespace mcpi {

class BinnedValues {
 public:
  BinnedValues(const QuantileRule& rule, std::span<const BinTotal> by_bin);

  const BinTotal& all() const { return all_; }

  // The samples up to a rank and those past it, without their ends. A bin is shared in proportion.
  BinTotal up_to(double rank) const;
  BinTotal past(double rank) const;

  // Which of the rule's bins holds a rank. It is never the first.
  u32 bin_at(double rank) const { return bins_.empty() ? 1 : holding(rank)->index; }

  // The least value with at least this rank at or below it: the best guess, and where it must lie. An end is
  // infinite if the rank is past all the samples, or among those that were too far off to keep.
  double value_at(double rank) const;
  Interval range_at(double rank) const;

  // For a value that is not far off.
  double weight_above(double value) const;

  // The integral of the weight above t, as t goes from one value to another, and how far out that may be.
  struct Area {
    double size = 0;
    double doubt = 0;
  };
  Area area_between(double from, double to) const;

 private:
  struct Bin : BinTotal {
    u32 index = 0;
    double before = 0;  // The weight of all before it.

    double span() const { return greatest - least; }
    double at(double place) const { return place >= 1 ? greatest : least + std::max(place, 0.0) * span(); }
  };
  using Iterator = std::vector<Bin>::const_iterator;

  Iterator holding(double rank) const;
  static double place_of(double rank, const Bin& bin);
  double unevenness(Iterator bin) const;
  double gap_beside(Iterator bin) const;
  static BinTotal part_of(const Bin& bin, double weight);

  std::vector<Bin> bins_;  // Those of some weight that are not far off.
  BinTotal far_below_;
  BinTotal far_above_;
  BinTotal all_;
  double centre_;
};

}  // namespace mcpi
