#include "cpu/model/slice_runner.h"

#include <algorithm>

#include "core/moments/merge_counter.h"

namespace mcpi::cpu {

SliceRunner::SliceRunner(const Problem& problem)
    : sampling_(problem.sampling),
      dimensions_(problem.model->model.program.dimension),
      tile_(problem.model->tile_samples),
      results_(problem.model->model.program.results.size()),
      keeps_rows_(problem.rows),
      interpreter_(*problem.model) {}

Tally SliceRunner::operator()(const Slice& slice) const {
  Tally tally;
  if (keeps_rows_) tally.rows.resize(slice.samples() * results_);
  std::vector<double> values;
  for (u32 r = 0; r < slice.replicates; ++r) {
    const auto keep_rows = [&](const Interpreter::Column& column) {
      values.resize(column.moments.count);
      column.copy_to(values);
      u64 row = r * (slice.end - slice.begin) + column.first - slice.begin;
      for (const double value : values) tally.rows[row++ * results_ + column.result] = value;
    };
    const Interpreter::Watcher watch = keeps_rows_ ? keep_rows : Interpreter::Watcher();
    const auto source = make_source(sampling_, dimensions_, slice.first_replicate + r);
    for (u64 first = slice.begin; first < slice.end;) {
      const int level = slice.end - first < tile_ ? 0 : largest_block_level(first / tile_, slice.end / tile_);
      const u64 count = std::min(tile_ << level, slice.end - first);
      const ModelMoments block = interpreter_.summarize(*source, first, count, watch);
      tally.add_block(level, block.results, block.pairs);
      first += count;
    }
  }
  return tally;
}

}  // namespace mcpi::cpu
