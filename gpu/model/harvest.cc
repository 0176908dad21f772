#include "gpu/model/harvest.h"

#include <algorithm>
#include <iterator>
#include <vector>

namespace mcpi::gpu {
namespace {

template <class T>
std::vector<T> download(const PoolArray<T>& array, std::size_t size, cudaStream_t stream) {
  std::vector<T> copy(size);
  if (size == 0) return copy;
  check(cudaMemcpyAsync(copy.data(), array.get(), size * sizeof(T), cudaMemcpyDeviceToHost, stream),
        "reading a tally");
  check(cudaStreamSynchronize(stream), "reading a tally");
  return copy;
}

void read_blocks(const ModelProblem& model, const Harvest& harvest, cudaStream_t stream,
                 std::span<Tally> tallies) {
  const std::size_t blocks = harvest.batch.blocks.size() * tallies.size();
  const std::size_t result_count = model.model.program.results.size();
  const std::size_t pair_count = model.pairs.size();
  const std::vector<Moments> results = download(harvest.results, blocks * result_count, stream);
  const std::vector<CoMoments> pairs = download(harvest.pairs, blocks * pair_count, stream);
  std::size_t at = 0;
  for (Tally& tally : tallies) {
    for (const LeafBlock& block : harvest.batch.blocks) {
      tally.add_block(block.level, std::span(results).subspan(at * result_count, result_count),
                      std::span(pairs).subspan(at * pair_count, pair_count));
      ++at;
    }
  }
}

void read_rows(std::size_t results, const Harvest& harvest, cudaStream_t stream, std::span<Tally> tallies) {
  const std::size_t each = (harvest.batch.slice.end - harvest.batch.slice.begin) * results;
  const std::vector<double> rows = download(harvest.rows, tallies.size() * each, stream);
  for (std::size_t r = 0; r < tallies.size(); ++r) {
    std::ranges::copy(std::span(rows).subspan(r * each, each), std::back_inserter(tallies[r].rows));
  }
}

void read_bins(const BinSizes& sizes, const Harvest& harvest, cudaStream_t stream, std::span<Tally> tallies) {
  const std::size_t copies = tallies.size() * harvest.bin_copies;
  const std::vector<u64> words = download(harvest.bins, copies * sizes.words(), stream);
  for (std::size_t copy = 0; copy < copies; ++copy) {
    std::vector<u64>& bins = tallies[copy / harvest.bin_copies].bins;
    bins.resize(sizes.words());
    sizes.split(bins).merge(std::span(words).subspan(copy * sizes.words(), sizes.words()));
  }
}

void read_extremes(const Harvest& harvest, cudaStream_t stream, std::span<Extremes> by_result) {
  const std::size_t each = harvest.extremes_each;
  const std::vector<double> values = download(harvest.extremes, by_result.size() * each, stream);
  for (std::size_t i = 0; i < by_result.size(); ++i)
    by_result[i].add(std::span(values).subspan(i * each, each));
}

}  // namespace

// A tally goes by replicate, where batches go by points first.
Tally read_tally(const Problem& problem, const Slice& slice, std::span<const Harvest> harvests,
                 cudaStream_t stream) {
  std::vector<Tally> by_replicate(slice.replicates);
  std::vector<Extremes> extremes(problem.model->model.program.results.size());
  for (const Harvest& harvest : harvests) {
    const Slice& part = harvest.batch.slice;
    const auto tallies =
        std::span(by_replicate).subspan(part.first_replicate - slice.first_replicate, part.replicates);
    read_blocks(*problem.model, harvest, stream, tallies);
    read_extremes(harvest, stream, extremes);
    read_bins(problem.bin_sizes(), harvest, stream, tallies);
    if (problem.rows) read_rows(extremes.size(), harvest, stream, tallies);
  }
  Tally whole;
  for (const Tally& tally : by_replicate) whole.append(tally);
  whole.set_extremes(extremes);
  return whole;
}

}  // namespace mcpi::gpu
