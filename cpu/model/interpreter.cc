#include "cpu/model/interpreter.h"

#include <algorithm>
#include <bit>
#include <new>
#include <utility>

#include "core/moments/merge_counter.h"
#include "cpu/model/batch.h"
#include "cpu/model/binner.h"

namespace mcpi::cpu {
namespace {

// A batch's size fixes the order of its sums, so a change to these rules moves results' bits.
//
// Batches shrink to stay within this, since each thread has one.
constexpr u64 kBatchNumbers = u64{1} << 18;

// A longer batch spreads the cost of dispatch. Beyond kUsualBatch, that pays only within the first-level
// cache, or in a loop that may be left, whose last passes have few samples.
constexpr u64 kUsualBatch = 256;
constexpr u64 kCachedBytes = 32 << 10;

u64 choose_batch(const BoundProgram& bound, Precision precision) {
  const u64 rows = bound.layout.rows + bound.program.results.size();
  const u64 cached = kCachedBytes / (precision == Precision::kSingle ? sizeof(float) : sizeof(double)) /
                     bound.layout.busy_rows;
  const u64 wanted = bound.layout.loops.empty() ? std::max(cached, kUsualBatch) : kMaxBatch;
  const u64 size = std::bit_floor(std::min(wanted, kBatchNumbers / rows));
  return std::clamp<u64>(size, kMinBatch, kMaxBatch);
}

template <class T>
void keep_extremes(const T* values, const Moments& batch, bool early, Extremes& extremes) {
  if (!early) {
    extremes.add(batch.min);
    extremes.add(batch.max);
  } else if (extremes.admits(batch.min) || extremes.admits(batch.max)) {
    for (u64 k = 0; k < batch.count; ++k) extremes.add(values[k]);
  }
}

}  // namespace

Interpreter::Interpreter(std::shared_ptr<const ModelProblem> problem)
    : problem_(std::move(problem)),
      bound_(bind_values(problem_->model.program, problem_->model.values)),
      code_(bound_, problem_->precision),
      precision_(problem_->precision),
      pairs_(problem_->pairs),
      batch_samples_(choose_batch(bound_, precision_)),
      tile_samples_(problem_->tile_samples) {
  if (tile_samples_ < kMinBatch) fail(Error::Kind::kFailed, "a tile of {} holds no batch", tile_samples_);
}

ModelMoments Interpreter::summarize(CoordinateSource& source, u64 first, u64 count, const Keep& keep,
                                    const std::stop_token& stop) const {
  if (first % tile_samples_ != 0) {
    fail(Error::Kind::kFailed, "sample {} does not start a tile of {}", first, tile_samples_);
  }
  return precision_ == Precision::kSingle ? summarize_in<float>(source, first, count, keep, stop)
                                          : summarize_in<double>(source, first, count, keep, stop);
}

template <class T>
ModelMoments Interpreter::summarize_in(CoordinateSource& source, u64 first, u64 count, const Keep& keep,
                                       const std::stop_token& stop) const {
  const Kernels<T> kernels = best_kernels<T>();
  const std::size_t results = bound_.program.results.size();
  const u64 size = std::clamp<u64>(std::bit_ceil(count), kMinBatch, batch_samples_);
  const u64 group = std::min(size, group_samples());
  Batch<T> batch(bound_, static_cast<int>(size), code_);

  // Results overwrite each other's deviations unless pairs need them.
  const std::size_t stride = pairs_.empty() ? 0 : group;
  const auto deviations = hwy::AllocateAligned<double>(group + stride * results);
  if (!deviations) throw std::bad_alloc();
  std::vector<ShiftedSums> sums(results);
  std::vector<MergeCounter<Moments>> result_counters(results);
  std::vector<MergeCounter<CoMoments>> pair_counters(pairs_.size());

  for (u64 done = 0; done < count; done += group) {
    const u64 lane = done & (size - 1);
    if (lane == 0) {
      batch.run(source, first + done, stop);
      const auto in_batch = static_cast<int>(std::min(size, count - done));
      if (!keep.bins.sums.empty()) add_to_bins(bound_, batch, first + done, in_batch, keep.bins);
    }
    const auto valid = static_cast<int>(std::min(group, count - done));
    for (std::size_t i = 0; i < results; ++i) {
      const T* values = batch.result(i) + lane;
      const BatchMoments part = kernels.summarize(values, first + done, valid, &deviations[stride * i]);
      if (!keep.extremes.empty()) {
        keep_extremes(values, part.moments, first + done < keep.early_points, keep.extremes[i]);
      }
      for (int k = 0; !keep.rows.empty() && k < valid; ++k) keep.rows[(done + k) * results + i] = values[k];
      result_counters[i].push(part.moments);
      sums[i] = part.sums;
    }
    for (std::size_t i = 0; i < pairs_.size(); ++i) {
      const auto [x, y] = pairs_[i];
      const double products = kernels.sum_products(&deviations[stride * x], &deviations[stride * y], valid);
      pair_counters[i].push(co_moments(valid, sums[x], sums[y], products));
    }
  }

  ModelMoments summary;
  for (const auto& counter : result_counters) summary.results.push_back(counter.total());
  for (const auto& counter : pair_counters) summary.pairs.push_back(counter.total());
  return summary;
}

}  // namespace mcpi::cpu
