#include "engine/job/sizes.h"

#include <algorithm>
#include <bit>

#include "core/bins/bins.h"
#include "engine/request.h"
#include "engine/state/saved_moments.h"

namespace mcpi {
namespace {

// Most tallies merge on the strand, so this bounds a slice's replicates times its results and pairs.
constexpr u64 kSliceSums = 4096;

constexpr u64 kSliceBinWords = 1 << 17;  // Likewise.

constexpr u64 kExtremesBytes = Extremes::kCapacity * sizeof(double);

BinSizes bin_sizes(const ModelProblem& problem) { return BinSizes(problem.model.program.binnings); }

}  // namespace

u64 most_blocks(const ModelProblem& problem, const Layout& layout, u64 samples) {
  if (!layout.quasi_random()) return std::bit_width(samples / problem.tile_samples);
  const u64 points = std::min(samples / layout.replicates(), layout.max_points());
  return layout.replicates() + std::bit_width(points / problem.tile_samples) + 2;
}

u64 bin_bytes(const ModelProblem& problem, const Layout& layout) {
  constexpr u64 kPooledWords = 2 * sizeof(BinTotal) / sizeof(u64) + 2;
  const BinSizes sizes = bin_sizes(problem);
  const u64 each = layout.quasi_random() ? kPooledWords + layout.replicates() : 0;
  return (sizes.words() + each * sizes.bins) * sizeof(u64);
}

u64 state_bytes(const ModelProblem& problem, const Layout& layout, u64 samples) {
  constexpr u64 kHeaderBytes = 256;
  constexpr u64 kWordsBeside = 3;  // The counts of two sets of extremes, and the narrowest bound.
  const model::Program& program = problem.model.program;
  return kHeaderBytes + most_blocks(problem, layout, samples) * problem.sums() * kSavedSumBytes +
         program.results.size() * ((layout.quasi_random() ? 2 : 1) * kExtremesBytes) +
         (program.results.size() + program.reports.size()) * kWordsBeside * sizeof(u64) +
         bin_bytes(problem, layout) + program.learned * sizeof(double);
}

void check_state_size(const ModelProblem& problem, const Layout& layout) {
  const u64 bytes = state_bytes(problem, layout, kMaxSamples);
  if (bytes <= kMaxStateBytes) return;
  const u64 too_many = divide_up(bytes - kMaxStateBytes,
                                 problem.sums() * kSavedSumBytes + bin_sizes(problem).bins * sizeof(u64));
  refuse(
      "this model's {} results leave room in a saved state for {} replicates, not {}; use fewer replicates, "
      "fewer results, or a pseudo-random sampler",
      problem.model.program.reply_size(), layout.replicates() - std::min<u64>(too_many, layout.replicates()),
      layout.replicates());
}

u32 slice_replicates(const ModelProblem& problem) {
  return low_word(std::max<u64>(
      std::min(kSliceSums / problem.sums(), kSliceBinWords / (bin_sizes(problem).words() + 1)), 1));
}

u64 tally_bytes(const ModelProblem& problem) {
  constexpr u64 kBlocks = 4;  // A slice ends on a power of two, so most have one.
  return std::max(kBlocks * problem.sums(), kSliceSums) * sizeof(Moments) +
         problem.model.program.results.size() * kExtremesBytes +
         slice_replicates(problem) * bin_sizes(problem).words() * sizeof(u64);
}

u64 most_slices_out(const ModelProblem& problem, int slots) {
  constexpr u64 kMostBytes = u64{128} << 20;
  return std::clamp<u64>(2 * static_cast<u64>(slots), 2, kMostBytes / tally_bytes(problem));
}

}  // namespace mcpi
