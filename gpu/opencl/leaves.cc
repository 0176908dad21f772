#include "gpu/opencl/leaves.h"

namespace mcpi::gpu::opencl {
namespace {

// Zeros take the least unit, or it would make their neighbours' tiny products underflow.
ShiftedSums shifted(const LeafSums<double>& leaf) {
  return {leaf.nonzero == 0 ? unit_of(0) : leaf.unit, leaf.shift, leaf.sum, leaf.squares};
}

Moments moments_of(const LeafSums<double>& leaf, u64 first, u64 count) {
  if (leaf.first_not_finite != kNoOffset) return not_finite_moments(count, first + leaf.first_not_finite);
  return with_sums({count, leaf.nonzero, kAllFinite, leaf.least, leaf.greatest}, shifted(leaf));
}

// Merges rows of `columns` parts as a MergeCounter would, in place. Gives the first row, which then has them
// all.
template <class Part>
std::span<const Part> merge_rows(std::vector<Part>& parts, std::size_t columns) {
  for (std::size_t gap = columns; gap < parts.size(); gap *= 2) {
    for (std::size_t row = 0; row + gap < parts.size(); row += 2 * gap) {
      for (std::size_t at = row; at < row + columns; ++at) parts[at] = merge(parts[at], parts[at + gap]);
    }
  }
  return std::span(parts).first(columns);
}

}  // namespace

void add_blocks(const ModelProblem& problem, const Batch& batch, Leaves leaves, Tally& tally) {
  const std::size_t results = problem.model.program.results.size();
  std::vector<Moments> moments;
  std::vector<CoMoments> pairs;
  const double* products = leaves.products.data();
  for (const LeafBlock& block : batch.blocks) {
    moments.clear();
    pairs.clear();
    for (u32 leaf = block.first; leaf < block.first + block.leaves; ++leaf) {
      const u64 first = batch.slice.begin + leaf * problem.tile_samples;
      const u64 count = std::min(problem.tile_samples, batch.slice.end - first);
      const std::span<const LeafSums<double>> own = leaves.sums.subspan(leaf * results, results);
      for (const LeafSums<double>& sums : own) moments.push_back(moments_of(sums, first, count));
      for (const auto [x, y] : problem.pairs)
        pairs.push_back(co_moments(count, shifted(own[x]), shifted(own[y]), *products++));
    }
    tally.add_block(block.level, merge_rows(moments, results), merge_rows(pairs, problem.pairs.size()));
  }
}

void add_extremes(std::span<const LeafSums<double>> sums, std::span<Extremes> by_result) {
  for (; !sums.empty(); sums = sums.subspan(by_result.size())) {
    for (std::size_t i = 0; i < by_result.size(); ++i) {
      by_result[i].add(sums[i].least);
      by_result[i].add(sums[i].greatest);
    }
  }
}

LeafSums<double> widened(const LeafSums<float>& sums) {
  return {sums.unit,  sums.shift,    sums.sum,     sums.squares,
          sums.least, sums.greatest, sums.nonzero, sums.first_not_finite};
}

}  // namespace mcpi::gpu::opencl
