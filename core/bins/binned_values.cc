#include "core/bins/binned_values.h"

#include <cmath>
#include <iterator>

namespace mcpi {

// Once samples have been taken for far off, the bins out there hold only the early ones.
BinnedValues::BinnedValues(const QuantileRule& rule, std::span<const BinTotal> by_bin)
    : centre_(rule.centre) {
  const auto count = static_cast<u32>(by_bin.size());
  const u32 first = by_bin.front().count > 0 ? quantile_bin(rule, rule.near_low, count, true) : 1;
  const u32 last = by_bin.back().count > 0 ? quantile_bin(rule, rule.near_high, count, true) : count - 2;
  for (u32 index = 0; index < count; ++index) {
    const BinTotal& total = by_bin[index];
    if (index < first) {
      far_below_ += total;
    } else if (index > last) {
      far_above_ += total;
    } else if (total.weight > 0) {
      bins_.push_back({total, index, all_.weight});
    }
    all_ += total;
  }
}

BinnedValues::Iterator BinnedValues::holding(double rank) const {
  const auto found =
      std::ranges::lower_bound(bins_, rank, {}, [](const Bin& bin) { return bin.before + bin.weight; });
  return found == bins_.end() ? std::prev(found) : found;
}

BinTotal BinnedValues::part_of(const Bin& bin, double weight) {
  const double share = std::clamp(weight / bin.weight, 0.0, 1.0);
  return {bin.count * share, bin.weight * share, bin.squares * share};
}

BinTotal BinnedValues::up_to(double rank) const {
  BinTotal total = far_below_;
  for (const Bin& bin : bins_) total += part_of(bin, rank - bin.before);
  return total;
}

BinTotal BinnedValues::past(double rank) const {
  BinTotal total = far_above_;
  for (const Bin& bin : bins_) total += part_of(bin, bin.before + bin.weight - rank);
  return total;
}

// From 0 at a bin's first sample to 1 at its last.
double BinnedValues::place_of(double rank, const Bin& bin) {
  return bin.count > 1 ? ((rank - bin.before) / bin.weight * bin.count - 1) / (bin.count - 1) : 0;
}

// How far a place may be out, as a share of the bin. A slope, a step or an atom inside it would show as a
// difference in density from its neighbours.
double BinnedValues::unevenness(Iterator bin) const {
  const auto has_density = [](const Bin& each) { return each.span() > 0; };
  const auto density = [](const Bin& each) { return each.weight * (1 - 1 / each.count) / each.span(); };
  const auto before = std::find_if(std::make_reverse_iterator(bin), bins_.rend(), has_density);
  const auto after = std::find_if(std::next(bin), bins_.end(), has_density);
  if (!has_density(*bin) || before == bins_.rend() || after == bins_.end()) return 1;
  const double own = density(*bin);
  return std::fmin(std::max(std::abs(density(*before) - own), std::abs(density(*after) - own)) / own, 1);
}

// Values may lie as far apart inside a bin as they do across its edges.
double BinnedValues::gap_beside(Iterator bin) const {
  const double below = bin == bins_.begin() ? 0 : bin->least - std::prev(bin)->greatest;
  const double above = std::next(bin) == bins_.end() ? 0 : std::next(bin)->least - bin->greatest;
  return std::max(below, above);
}

double BinnedValues::value_at(double rank) const {
  if (bins_.empty()) return centre_;
  const auto bin = holding(rank);
  const double place = place_of(rank, *bin);
  if (gap_beside(bin) >= bin->span()) return bin->at(std::round(place));
  const bool whole = bin->least == std::round(bin->least) && bin->greatest == std::round(bin->greatest);
  return whole ? std::round(bin->at(place)) : bin->at(place);
}

Interval BinnedValues::range_at(double rank) const {
  if (bins_.empty()) return {-kInfinity, kInfinity};
  if (rank <= bins_.front().before) return {-kInfinity, bins_.front().least};
  if (rank > bins_.back().before + bins_.back().weight) return {bins_.back().greatest, kInfinity};
  const auto bin = holding(rank);
  if (!(bin->span() > 0)) return {bin->least, bin->greatest};
  const double place = place_of(rank, *bin);
  const double doubt = unevenness(bin) + gap_beside(bin) / bin->span();
  return {bin->at(place - doubt), bin->at(place + doubt)};
}

double BinnedValues::weight_above(double value) const {
  double weight = far_above_.weight;
  for (const Bin& bin : bins_) {
    if (bin.greatest <= value) continue;
    weight += bin.least > value ? bin.weight : bin.weight * (bin.greatest - value) / bin.span();
  }
  return weight;
}

// Each sample adds as much of the way as lies below it, and a bin's are spread evenly.
BinnedValues::Area BinnedValues::area_between(double from, double to) const {
  const double low = std::min(from, to);
  const double high = std::max(from, to);
  Area area{far_above_.weight * (high - low)};
  for (auto bin = bins_.begin(); bin != bins_.end(); ++bin) {
    if (bin->greatest <= low) continue;
    if (bin->least >= high || !(bin->span() > 0)) {
      area.size += bin->weight * (std::min(bin->least, high) - low);
      continue;
    }
    const double start = std::max(bin->least, low);
    const double end = std::min(bin->greatest, high);
    const double inside = (end - start) / bin->span();
    const double beyond = (bin->greatest - end) / bin->span();
    area.size += bin->weight * (inside * (start - low + (end - start) / 2) + beyond * (high - low));
    area.doubt += bin->weight * (end - start) * unevenness(bin) / 2;
  }
  if (to < from) area.size = -area.size;
  return area;
}

}  // namespace mcpi
