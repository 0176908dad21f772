#include "cpu/model/slice_runner.h"

#include <algorithm>

#include "core/moments/merge_counter.h"

namespace mcpi::cpu {

SliceRunner::SliceRunner(const Problem& problem) : problem_(problem), interpreter_(problem.model) {}

Tally SliceRunner::operator()(const Slice& slice, const std::stop_token& stop) const {
  const u64 tile = problem_.model->tile_samples;
  std::vector<Extremes> extremes(problem_.model->model.program.results.size());
  const std::size_t row_size = problem_.rows ? extremes.size() : 0;
  const BinSizes bin_sizes = problem_.bin_sizes();
  Tally tally{.bins = std::vector<u64>(slice.replicates * bin_sizes.words()),
              .rows = std::vector<double>(slice.samples() * row_size)};
  std::span<double> rows = tally.rows;

  for (u64 replicate = slice.first_replicate; replicate < slice.first_replicate + slice.replicates;
       ++replicate) {
    const auto source = make_source(problem_.sampling, problem_.dimensions(), replicate);
    const u64 early = problem_.early_points(replicate, interpreter_.group_samples());
    const BinWords bins = bin_sizes.split(
        std::span(tally.bins).subspan((replicate - slice.first_replicate) * bin_sizes.words()));
    for (u64 first = slice.begin; first < slice.end;) {
      const int level = slice.end - first < tile ? 0 : largest_block_level(first / tile, slice.end / tile);
      const u64 count = std::min(tile << level, slice.end - first);
      const ModelMoments block =
          interpreter_.summarize(*source, first, count, {extremes, early, rows, bins}, stop);
      tally.add_block(level, block.results, block.pairs);
      rows = rows.subspan(count * row_size);
      first += count;
    }
  }
  tally.set_extremes(extremes);
  return tally;
}

}  // namespace mcpi::cpu
