#include "cpu/model/interpreter.h"

#include <algorithm>
#include <bit>
#include <new>
#include <utility>

#include "core/moments/merge_counter.h"
#include "cpu/model/batch.h"

namespace mcpi::cpu {
namespace {

// Work is counted in simple instructions, which take about 0.3 ns a sample in double precision.
constexpr u64 kTileWork = u64{1} << 22;
constexpr u64 kSummaryWork = 4;

// Batches shrink to stay within these, since a batch can't be interrupted and each thread has one.
constexpr u64 kBatchWork = u64{1} << 25;
constexpr u64 kBatchNumbers = u64{1} << 18;

// Beyond the 1 that Program::cost counts.
u64 extra_work(model::Op op) {
  if (op == model::Op::kDrawPoisson) return 250;
  if (op == model::Op::kLgamma || op == model::Op::kTgamma) return 150;
  return model::is_draw(op) || op >= model::Op::kPow ? 5 : 0;
}

u64 sample_work(const model::Program& program) {
  const u64 cost = program.cost;
  u64 work = cost + kSummaryWork * program.results.size();
  std::vector<u64> passes = {1};  // At most, for each open loop.
  for (const model::Instruction& instruction : program.code) {
    if (instruction.op == model::Op::kLoop) passes.push_back(std::min(passes.back() * instruction.n, cost));
    if (instruction.op == model::Op::kEnd) passes.pop_back();
    work += passes.back() * extra_work(instruction.op);
  }
  return work;
}

u64 choose_batch(const BoundProgram& bound) {
  const u64 rows = bound.layout.rows + bound.program.results.size();
  const u64 fitting = std::min(kBatchWork / sample_work(bound.program), kBatchNumbers / rows);
  return std::clamp<u64>(std::bit_floor(fitting), kMinBatch, kMaxBatch);
}

u64 choose_tile(const model::Program& program, Precision precision, u64 batch) {
  const u64 work = precision == Precision::kSingle ? 2 * kTileWork : kTileWork;
  return std::max(std::bit_floor(work / sample_work(program)), batch);
}

}  // namespace

Interpreter::Interpreter(model::Program program, std::vector<double> values, Precision precision,
                         std::vector<ResultPair> pairs)
    : bound_(bind_values(std::move(program), std::move(values))),
      precision_(precision),
      pairs_(std::move(pairs)),
      batch_samples_(choose_batch(bound_)),
      tile_samples_(choose_tile(bound_.program, precision, batch_samples_)) {}

ModelMoments Interpreter::summarize(CoordinateSource& source, u64 first, u64 count) const {
  if (first % tile_samples_ != 0) {
    fail(Error::Kind::kFailed, "sample {} does not start a tile of {}", first, tile_samples_);
  }
  return precision_ == Precision::kSingle ? summarize_in<float>(source, first, count)
                                          : summarize_in<double>(source, first, count);
}

template <class T>
ModelMoments Interpreter::summarize_in(CoordinateSource& source, u64 first, u64 count) const {
  const Kernels<T> kernels = best_kernels<T>();
  const std::size_t results = bound_.program.results.size();
  const u64 size = std::clamp<u64>(std::bit_ceil(count), kMinBatch, batch_samples_);
  Batch<T> batch(bound_, static_cast<int>(size));

  // Results overwrite each other's deviations unless pairs need them.
  const std::size_t stride = pairs_.empty() ? 0 : size;
  const auto deviations = hwy::AllocateAligned<double>(size + stride * results);
  if (!deviations) throw std::bad_alloc();
  std::vector<ShiftedSums> sums(results);
  std::vector<MergeCounter<Moments>> result_counters(results);
  std::vector<MergeCounter<CoMoments>> pair_counters(pairs_.size());

  for (u64 done = 0; done < count; done += size) {
    const auto valid = static_cast<int>(std::min(size, count - done));
    batch.run(source, first + done);
    for (std::size_t i = 0; i < results; ++i) {
      const BatchMoments part =
          kernels.summarize(batch.result(i), first + done, valid, &deviations[stride * i]);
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
