#include "gpu/model/bins_source.h"

#include <fmt/format.h>

#include <iterator>
#include <vector>

#include "core/bins/bins.h"
#include "gpu/model/device/placed_binning.h"

namespace mcpi::gpu {

std::string bins_source(std::span<const Binning> binnings) {
  // More would leave a multiprocessor's 16 warps too little cache. Quantiles need few, and gain the most.
  constexpr u32 kMostCounters = 3 << 10;
  // Weights gain enough to be worth far fewer warps. A kernel may declare 48 kB, and trades its results in up
  // to 17.
  constexpr u32 kMostWithWeights = 7 << 10;
  std::vector<PlacedBinning> placed;
  for (const Binning& binning : binnings) placed.push_back({binning});
  u32 counters = 0;
  for (const Binning::Kind kind : {Binning::Kind::kQuantile, Binning::Kind::kEven}) {
    for (PlacedBinning& each : placed) {
      if (each.is_weighted() && !each.is_even()) continue;  // None of its samples is taken for far off.
      const u32 most = each.is_weighted() ? kMostWithWeights : kMostCounters;
      if (each.kind != kind || counters + each.counters() > most) continue;
      each.first_counter = static_cast<int>(counters);
      counters += each.counters();
    }
  }

  std::string rows = placed.empty() ? "{}" : "";
  for (const PlacedBinning& each : placed) {
    fmt::format_to(std::back_inserter(rows), "{{{{Binning::Kind({}), {}, {}, {}, {}, {}, {}, {}}}, {}}},\n",
                   static_cast<u32>(each.kind), each.result, each.weight, each.bins, each.rule,
                   each.first_bin, each.first_sum, each.first_end, each.first_counter);
  }
  const BinSizes sizes(binnings);
  return fmt::format(
      "__device__ constexpr PlacedBinning kBinnings[] = {{{}}};\nconstexpr int kBinningCount = {};\n"
      "constexpr u32 kCounters = {}, kBinSums = {}, kBinWords = {};",
      rows, binnings.size(), counters, sizes.sums, sizes.words());
}

}  // namespace mcpi::gpu
