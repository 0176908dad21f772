#include "gpu/model/model_kernel.h"

#include <algorithm>
#include <array>
#include <bit>

#include "gpu/model/batches.h"
#include "gpu/model/fixed_kernels.h"
#include "gpu/model/harvest.h"
#include "gpu/model/inputs.h"

namespace mcpi::gpu {
namespace {

// The most that one launch takes for its leaves' moments, its replicates' axes and its writable tables.
constexpr std::size_t kLeafBytes = std::size_t{64} << 20;
constexpr std::size_t kAxisBytes = std::size_t{64} << 20;
constexpr std::size_t kCellBytes = std::size_t{512} << 20;

// Of Shape::work, on an H100. It errs low, so that first slices are short on a slower card too.
constexpr double kWorkPerSecondPerMultiprocessor = 6e10;

// With fewer, a multiprocessor only waits for each instruction, and a slice ends no sooner.
constexpr u64 kLeastWarpsPerMultiprocessor = 8;

constexpr u32 kHostCandidates = 2048;         // The host sifts this many sooner than a launch would.
constexpr u32 kFineLeaf = kMaxWidth * kWarp;  // The least that suits every kernel's steps.

class ModelKernel final : public Kernel {
 public:
  ModelKernel(ModelDevice device, const Problem& problem, Shape shape, std::shared_ptr<CudaModule> module)
      : problem_(problem),
        device_(std::move(device)),
        shape_(std::move(shape)),
        module_(std::move(module)),
        kernel_(module_->load()),
        inputs_(upload_inputs(problem, shape_, *device_.memory)),
        seed_(problem.sampling.seed),
        dimensions_(shape_.own_dimensions),
        results_(problem.model->model.program.results.size()),
        pairs_(problem.model->pairs.size()),
        max_warps_(shape_.cell_bytes == 0 ? ~0U : low_word(kCellBytes / shape_.cell_bytes)) {
    const std::size_t axis_bytes =
        std::max({sobol_words() * sizeof(u32), lattice_axes() * sizeof(LatticeAxis), 1UL});
    limits_ = {.tile_samples = problem.model->tile_samples,
               .leaf_samples = shape_.leaf_samples,
               .leaves = kLeafBytes / (results_ * sizeof(Moments) + pairs_ * sizeof(CoMoments)),
               .replicates = std::min(low_word(kAxisBytes / axis_bytes), max_warps_)};
  }

  double nominal_rate() const override {
    const double busy = static_cast<double>(least_warps()) / kLeastWarpsPerMultiprocessor;
    return kWorkPerSecondPerMultiprocessor * busy / static_cast<double>(shape_.work);
  }

  u64 least_slice() const override { return least_warps() * shape_.warp_leaves() * shape_.leaf_samples; }

  void run(const Slice& slice, Callback<Tally> done) override {
    const auto queued = std::make_shared<std::vector<Harvest>>();
    device_.streams.run(
        [&](const Workspace& workspace) {
          std::vector<Harvest> batches;
          for (Batch& batch : cut_into_batches(slice, limits_)) {
            batches.push_back(launch(std::move(batch), workspace.stream));
          }
          *queued = std::move(batches);
        },
        [this, slice, queued](const Workspace& workspace) {
          return read_tally(problem_, slice, std::exchange(*queued, {}), workspace.stream);
        },
        std::move(done));
  }

 private:
  static constexpr std::string_view kDoing = "launching a slice";

  // As many as keep the device busy, or as one launch has memory for.
  u64 least_warps() const {
    return std::min(
        {kLeastWarpsPerMultiprocessor * device_.multiprocessors, u64{max_warps_}, limits_.leaves});
  }

  // For each replicate.
  std::size_t sobol_words() const { return inputs_.plain_axes ? std::size_t{dimensions_} * kSobolWords : 0; }
  std::size_t lattice_axes() const { return inputs_.lattice_steps ? dimensions_ : 0; }

  // The moments of each leaf of a launch.
  struct Leaves {
    u32 count = 0;  // In each replicate.
    PoolArray<Moments> results;
    PoolArray<CoMoments> pairs;
  };

  Harvest launch(Batch batch, cudaStream_t stream) const {
    const MemoryPool& memory = *device_.memory;
    const Slice& slice = batch.slice;
    const std::size_t blocks = batch.blocks.size() * slice.replicates;
    Harvest harvest{.results = memory.allocate<Moments>(blocks * results_, stream),
                    .pairs = memory.allocate<CoMoments>(blocks * pairs_, stream),
                    .rows = memory.allocate<double>(problem_.rows ? slice.samples() * results_ : 0, stream)};

    const auto tables = memory.allocate<u32>(sobol_words() * slice.replicates, stream);
    const auto axes = memory.allocate<LatticeAxis>(lattice_axes() * slice.replicates, stream);
    const Replicates replicates{seed_, slice.first_replicate, slice.replicates, dimensions_};
    if (tables) check(scramble_sobol(replicates, inputs_.plain_axes.get(), tables.get(), stream), kDoing);
    if (axes) check(shift_lattice(replicates, inputs_.lattice_steps.get(), axes.get(), stream), kDoing);
    ModelLaunch argument = argument_from(slice.begin);
    argument.sobol_tables = tables.get();
    argument.lattice_axes = axes.get();
    argument.rows = harvest.rows.get();
    argument.first_replicate = slice.first_replicate;
    argument.bin_copies = harvest.bin_copies = bin_copies(slice);
    harvest.bins = empty_bins(slice.replicates * harvest.bin_copies, stream);
    argument.bins = reinterpret_cast<unsigned long long*>(harvest.bins.get());

    // Early points run twice, the second time in fine leaves, for their extremes alone.
    const u64 early_end = early_end_of(slice);
    const Leaves own = summarize(argument, slice.end, shape_.leaf_samples, slice.replicates, stream);
    argument.bins = nullptr;
    const Leaves fine = summarize(argument, early_end, kFineLeaf, slice.replicates, stream);
    const u32 early_leaves = low_word(divide_up(early_end - slice.begin, shape_.leaf_samples));
    sift_extremes({fine.results.get(), own.results.get(), results_, slice.replicates, fine.count, own.count,
                   early_leaves},
                  stream, harvest);

    check(merge_leaves(batch, results_, own.results.get(), harvest.results.get(), stream), kDoing);
    check(merge_leaves(batch, pairs_, own.pairs.get(), harvest.pairs.get(), stream), kDoing);
    harvest.batch = std::move(batch);
    return harvest;
  }

  // A weighted sample makes eight atomic operations on its bin, and those on one address take turns. So the
  // warps spread over copies of the bins, while the host's merging of them is a small share of the work.
  u32 bin_copies(const Slice& slice) const {
    constexpr u64 kSamplesPerWord = 16;
    constexpr u64 kMostWords = 1 << 18;
    if (problem_.rows || std::ranges::none_of(problem_.model->model.program.binnings, &Binning::is_weighted))
      return 1;
    const u64 words = std::min(slice.samples() / kSamplesPerWord, kMostWords);
    return low_word(
        std::bit_floor(std::max<u64>(words / (problem_.bin_sizes().words() * slice.replicates), 1)));
  }

  PoolArray<u64> empty_bins(u32 copies, cudaStream_t stream) const {
    const u64 words = problem_.bin_sizes().words() * copies;
    PoolArray<u64> bins = device_.memory->allocate<u64>(words, stream);
    if (bins) check(cudaMemsetAsync(bins.get(), 0, words * sizeof(u64), stream), kDoing);
    return bins;
  }

  ModelLaunch argument_from(u64 begin) const {
    ModelLaunch argument{.seed = seed_,
                         .begin = begin,
                         .values = inputs_.values.get(),
                         .single_values = inputs_.single_values.get(),
                         .draw_tables = inputs_.draw_tables.get(),
                         .normal_nodes = device_.normal_nodes.get(),
                         .normal_lines = device_.normal_lines.get(),
                         .normal_cubics = device_.normal_cubics.get(),
                         .round_keys = philox_keys(seed_),
                         .jumps = inputs_.jumps.get(),
                         .places = inputs_.places.get()};
    std::ranges::copy(inputs_.near_values, argument.near_values);
    std::ranges::copy(inputs_.near_values, argument.near_single_values);
    if (inputs_.jumps) argument.generator = mrg_skip_samples(mrg_stream(seed_), begin, dimensions_);
    return argument;
  }

  // Queues the model's own kernel, on the points from the argument's first up to `end`.
  Leaves summarize(ModelLaunch argument, u64 end, u32 leaf_samples, u32 replicates,
                   cudaStream_t stream) const {
    const MemoryPool& memory = *device_.memory;
    const u32 count = low_word(divide_up(end - argument.begin, leaf_samples));
    if (count == 0) return {};
    Leaves leaves{count, memory.allocate<Moments>(std::size_t{count} * replicates * results_, stream),
                  memory.allocate<CoMoments>(std::size_t{count} * replicates * pairs_, stream)};
    const u32 block_leaves = shape_.block_warps() * shape_.warp_leaves();
    const dim3 grid(std::min(low_word(divide_up(count, block_leaves)), max_warps_ / replicates), replicates);
    const auto cells = memory.allocate<std::byte>(shape_.cell_bytes * grid.x * grid.y, stream);
    argument.end = end;
    argument.leaf_samples = leaf_samples;
    argument.leaves = count;
    argument.cells = cells.get();
    argument.results = leaves.results.get();
    argument.pairs = leaves.pairs.get();
    std::array<void*, 1> arguments = {&argument};
    check(cudaLaunchKernel(kernel_, grid, {kWarp, shape_.block_warps()}, arguments.data(), 0, stream),
          kDoing);
    return leaves;
  }

  u64 early_end_of(const Slice& slice) const {
    if (problem_.rows || shape_.leaf_samples <= kFineLeaf) return slice.begin;
    const u64 last = slice.first_replicate + slice.replicates - 1;
    return std::clamp(problem_.early_points(last, shape_.leaf_samples), slice.begin, slice.end);
  }

  void sift_extremes(const Candidates& candidates, cudaStream_t stream, Harvest& harvest) const {
    u32 count = sifted_count(candidates.count());
    harvest.extremes = device_.memory->allocate<double>(std::size_t{count} * results_, stream);
    check(sift(candidates, harvest.extremes.get(), stream), kDoing);
    for (; count > std::max(Extremes::kCapacity, kHostCandidates / results_); count = sifted_count(count)) {
      auto kept = device_.memory->allocate<double>(std::size_t{sifted_count(count)} * results_, stream);
      check(sift_again(harvest.extremes.get(), count, results_, kept.get(), stream), kDoing);
      harvest.extremes = std::move(kept);
    }
    harvest.extremes_each = count;
  }

  Problem problem_;
  ModelDevice device_;
  Shape shape_;
  std::shared_ptr<CudaModule> module_;
  cudaKernel_t kernel_;
  Inputs inputs_;
  u64 seed_;
  u32 dimensions_;  // The sampler's own.
  u32 results_;
  u32 pairs_;
  u32 max_warps_;  // In one launch.
  BatchLimits limits_;
};

}  // namespace

std::shared_ptr<Kernel> make_model_kernel(const ModelDevice& device, const Problem& problem, Shape shape,
                                          std::shared_ptr<CudaModule> module) {
  check(cudaSetDevice(device.ordinal), "choosing a device");
  return std::make_shared<ModelKernel>(device, problem, std::move(shape), std::move(module));
}

}  // namespace mcpi::gpu
