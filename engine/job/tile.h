// The size of a model's tiles, which fix the order of its floating-point sums.
#pragma once

#include <algorithm>
#include <bit>

#include "core/portable.h"
#include "core/precision.h"
#include "model/ir/fixed_draws.h"
#include "model/ir/work.h"

namespace mcpi {

// A sample's likely time on a CPU, in simple instructions, which take about 0.3 ns in double precision.
inline u64 cpu_work(const model::Program& program) {
  constexpr u64 kSummaryWork = 4;
  u64 bin_work = 0;
  for (const Binning& binning : program.binnings) bin_work += binning.is_weighted() ? 64 : 4;
  const model::FixedDraws fixed(program);
  const auto beyond_cost = [&](const model::Instruction& step) -> u64 { return fixed.price(step).cpu; };
  constexpr model::Passes kLikely = model::Passes::kLikely;
  return cost_of(program, kLikely) + total_work(program, beyond_cost, kLikely) +
         kSummaryWork * program.results.size() + bin_work;
}

// A power of two. It never depends on the count or the device, so a state can move between them.
inline u64 tile_samples(const model::Program& program, Precision /*precision*/) {
  constexpr u64 kTileWork = u64{1} << 22;  // A millisecond or two on one CPU core.
  constexpr u64 kLargest = 1 << 14;        // Enough for a GPU warp to hide the merge of even the least model.

  // A warp takes at least 64 samples at once, so a smaller tile idles part of it. That is left to models for
  // which 64 samples would hold a CPU core for more than about 20 ms.
  const u64 work = cpu_work(program);
  const u64 least = work <= kTileWork / 4 ? 64 : 16;
  return std::bit_floor(std::clamp(kTileWork / work, least, kLargest));
}

}  // namespace mcpi
