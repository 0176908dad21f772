// What a device found in a slice.
#pragma once

#include <chrono>
#include <span>
#include <tuple>
#include <vector>

#include "core/moments/extremes.h"
#include "core/moments/model_moments.h"

namespace mcpi {

using Seconds = std::chrono::duration<double>;

// Each part is an array of plain numbers or structs, in the order of the slice's replicates if it has one,
// and is empty unless the problem asks for it. Code that only carries a tally goes through `parts`, and knows
// of none.
struct Tally {
  // Pi's, for each replicate.
  std::vector<u64> hits;

  // A model's points come in blocks of 2^level tiles, which start at a multiple of that and are merged as by
  // a MergeCounter. A slice that ends inside a tile has that piece as each replicate's last block, of level
  // 0.
  std::vector<int> levels;
  std::vector<Moments> moments;       // By block and result.
  std::vector<CoMoments> co_moments;  // By block and pair.

  // By result, each with as many: its Extremes in all the slice's replicates. See Problem::early_points.
  std::vector<double> extremes;

  std::vector<u64> bins;  // For each replicate, as BinSizes lays them out. A job of rows has none.

  std::vector<double> rows;  // Each sample's results, by point and result.

  Seconds time{};  // How long the slice held its worker.

  template <class Self>
  static auto parts(Self& tally) {
    return std::tie(tally.hits, tally.levels, tally.moments, tally.co_moments, tally.extremes, tally.bins,
                    tally.rows);
  }

  std::size_t bytes() const {
    return std::apply([](const auto&... part) { return (std::span(part).size_bytes() + ...); }, parts(*this));
  }

  // Takes on the tally of the next replicates.
  void append(const Tally& later) {
    const auto join = [&](auto&... own) {
      std::apply([&](const auto&... more) { (own.insert(own.end(), more.begin(), more.end()), ...); },
                 parts(later));
    };
    std::apply(join, parts(*this));
  }

  void add_block(int level, std::span<const Moments> results, std::span<const CoMoments> pairs) {
    levels.push_back(level);
    moments.insert(moments.end(), results.begin(), results.end());
    co_moments.insert(co_moments.end(), pairs.begin(), pairs.end());
  }

  void set_extremes(std::span<const Extremes> by_result) {
    for (const Extremes& each : by_result)
      extremes.insert(extremes.end(), each.values().begin(), each.values().end());
  }

  ModelMoments block(std::size_t index) const {
    const auto share_of = [&]<class T>(const std::vector<T>& part) {
      const std::size_t each = part.size() / levels.size();
      const std::span<const T> share = std::span(part).subspan(index * each, each);
      return std::vector<T>(share.begin(), share.end());
    };
    return {share_of(moments), share_of(co_moments)};
  }
};

}  // namespace mcpi
