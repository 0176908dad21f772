#include "gpu/opencl/model_kernel.h"

#include <algorithm>

#include "core/samplers/lattice.h"
#include "gpu/opencl/fit.h"
#include "gpu/opencl/inputs.h"
#include "gpu/opencl/leaves.h"
#include "gpu/opencl/sampler_table.h"
#include "gpu/opencl/source.h"

namespace mcpi::gpu::opencl {
namespace {

constexpr u64 kMostBatchBytes = 256 << 20;  // Enough for the gaps between launches to be a few percent.
constexpr u32 kFineLeaf = 128;              // Of early points, for their extremes.

// Of Shape::work. They err low, as an integrated GPU has many small units.
constexpr double kWorkPerSecondPerGpuUnit = 1e10;
constexpr double kWorkPerSecondPerCore = 2e9;

template <class Real, class Sum>
class ModelKernel final : public Kernel {
 public:
  ModelKernel(Context& context, const Problem& problem, const Shape& shape, const cl::Program& program)
      : context_(context),
        problem_(problem),
        shape_(shape),
        inputs_(context, problem, shape),
        tile_(problem.model->tile_samples),
        results_(problem.model->model.program.results.size()),
        pairs_(problem.model->pairs.size()),
        bin_sizes_(problem.bin_sizes()),
        group_points_(u64{kModelItems} * item_points(*problem.model, shape)),
        write_rows_(context.kernel(program, "write_rows")),
        make_axes_(fixed(info(shape.sampler).quasi_random(), axes_source(),
                         shape.sampler == Sampler::kSobol ? "scramble_axes" : "shift_axes")),
        sum_results_(fixed(true, sums_source(kPrecision, tile_), "sum_results")),
        sum_finely_(fixed(true, sums_source(kPrecision, kFineLeaf), "sum_results")),
        sum_pairs_(fixed(pairs_ > 0, sums_source(kPrecision, tile_), "sum_pairs")),
        count_bins_(fixed(bin_sizes_.bins > 0, bins_source(kPrecision), "count_bins")),
        limits_(batch_limits()) {}

  double nominal_rate() const override {
    const Facts& facts = context_.facts();
    return facts.compute_units * (facts.is_gpu ? kWorkPerSecondPerGpuUnit : kWorkPerSecondPerCore) /
           static_cast<double>(shape_.work);
  }

  u64 least_slice() const override {
    const u64 groups = u64{context_.facts().compute_units} * (context_.facts().is_gpu ? 2 : 1);
    return std::min(groups * group_points_, std::max<u64>(limits_.leaves, 1) * tile_);
  }

  void run(const Slice& slice, Callback<Tally> done) override {
    context_.run([this, slice](Slot& slot) { return tally_of(slice, slot); }, std::move(done));
  }

 private:
  static constexpr Precision kPrecision = kIsDouble<Real> ? Precision::kDouble : Precision::kSingle;

  Launchable fixed(bool is_needed, const std::string& source, const char* name) const {
    return is_needed ? context_.kernel(context_.fixed_program(source), name) : Launchable();
  }

  // For each replicate.
  u64 axis_bytes(const Slice& slice) const {
    if (shape_.sampler == Sampler::kLattice) return shape_.own_dimensions * sizeof(LatticeAxis);
    if (shape_.sampler != Sampler::kSobol) return 0;
    return u64{shape_.own_dimensions} * sobol_words(slice.begin, slice.end) * sizeof(u32);
  }

  BatchLimits batch_limits() const {
    const Facts& facts = context_.facts();
    const u64 bytes = std::min({kMostBatchBytes, facts.largest_buffer / 2, facts.memory / 32});
    const u64 cell_bytes = group_cell_bytes(*problem_.model, shape_);
    const u64 move_bytes = shape_.sampler == Sampler::kSobol ? shape_.own_dimensions * sizeof(u32) : 0;
    const u64 leaf_bytes = results_ * (tile_ * sizeof(Real) + sizeof(LeafSums<Sum>)) + pairs_ * sizeof(Sum) +
                           tile_ * cell_bytes / group_points_ +
                           divide_up(tile_, kSobolHeadPoints) * move_bytes;
    // Each replicate's last work-group has all its cells, however few its points.
    const u64 replicate_bytes = cell_bytes + axis_bytes({0, 1}) + bin_sizes_.words() * sizeof(u64) + 1;
    return {.tile_samples = tile_,
            .leaf_samples = tile_,
            .leaves = bytes / leaf_bytes,
            .replicates = low_word(std::max<u64>(bytes / replicate_bytes, 1))};
  }

  // A tally goes by replicate, where batches go by points first.
  Tally tally_of(const Slice& slice, Slot& slot) {
    std::vector<Tally> by_replicate(slice.replicates);
    std::vector<Extremes> extremes(results_);
    for (const Batch& batch : cut_into_batches(slice, limits_)) {
      const auto tallies =
          std::span(by_replicate)
              .subspan(batch.slice.first_replicate - slice.first_replicate, batch.slice.replicates);
      context_.launch_and_wait(slot, [&](const cl::CommandQueue& queue) {
        queue_rows(queue, batch.slice, slot);
        queue_summaries(queue, batch.slice, slot);
      });
      read_sums(batch, slot, tallies, extremes);
      read_bins(slot, tallies);
      if (problem_.rows) read_rows(batch.slice, slot, tallies);
    }
    Tally whole;
    for (const Tally& tally : by_replicate) whole.append(tally);
    whole.set_extremes(extremes);
    return whole;
  }

  static u64 points_of(const Slice& slice) { return slice.end - slice.begin; }
  static u64 stride_of(const Slice& slice) { return divide_up(points_of(slice), kMaxWidth) * kMaxWidth; }

  // The early points are summed twice, the second time in fine leaves.
  u64 early_points(const Slice& slice) const {
    if (problem_.rows || tile_ <= kFineLeaf) return 0;
    const u64 last = slice.first_replicate + slice.replicates - 1;
    return std::clamp(problem_.early_points(last, tile_), slice.begin, slice.end) - slice.begin;
  }

  Launch launch_for(const Slice& slice) const {
    Launch launch = launch_of(problem_.sampling, shape_.own_dimensions, slice);
    launch.results = results_;
    launch.stride = low_word(stride_of(slice));
    launch.leaf_samples = low_word(tile_);
    return launch;
  }

  std::array<u64, 3> axis_groups(const Slice& slice) const {
    constexpr u64 kGroupWords = 1024;  // Of a Sobol table. They take about as long as scrambling its axis.
    if (shape_.sampler == Sampler::kLattice)
      return {divide_up(shape_.own_dimensions, make_axes_.items), 1, slice.replicates};
    return {shape_.own_dimensions, divide_up(sobol_words(slice.begin, slice.end), kGroupWords),
            slice.replicates};
  }

  void queue_rows(const cl::CommandQueue& queue, const Slice& slice, Slot& slot) {
    const Launch launch = launch_for(slice);
    const u64 replicates = slice.replicates;
    cl::Buffer sampler = inputs_.sampler.get();
    if (axis_bytes(slice) > 0) {
      sampler = slot.axes.with_room(replicates * axis_bytes(slice));
      make_axes_.queue_on(queue, launch, axis_groups(slice), {inputs_.sampler.get(), sampler});
    }
    const u64 groups = divide_up(points_of(slice), group_points_);
    write_rows_.queue_on(
        queue, launch, {groups, 1, replicates},
        {inputs_.reals(), inputs_.values.get(), inputs_.normals, inputs_.draw_tables.get(),
         inputs_.places.get(), sampler,
         slot.cells.with_room(replicates * groups * group_cell_bytes(*problem_.model, shape_)),
         slot.rows.with_room(replicates * results_ * launch.stride * sizeof(Real))});
  }

  void queue_summaries(const cl::CommandQueue& queue, const Slice& slice, Slot& slot) {
    Launch launch = launch_for(slice);
    const u64 replicates = slice.replicates;
    const cl::Buffer& rows = slot.rows.get();
    const u64 leaves = divide_up(points_of(slice), tile_);
    const cl::Buffer& sums = slot.sums.with_room(replicates * leaves * results_ * sizeof(LeafSums<Sum>));
    sum_results_.queue_on(queue, launch, {leaves, results_, replicates}, {rows, sums});
    if (pairs_ > 0) {
      sum_pairs_.queue_on(queue, launch, {leaves, pairs_, replicates},
                          {rows, sums, inputs_.pairs.get(),
                           slot.products.with_room(replicates * leaves * pairs_ * sizeof(Sum))});
    }
    if (const u64 bytes = replicates * bin_sizes_.words() * sizeof(u64); bytes > 0) {
      queue.enqueueFillBuffer(slot.bins.with_room(bytes), u64{0}, 0, bytes);
      const u64 binnings = problem_.model->model.program.binnings.size();
      count_bins_.queue_on(queue, launch, {divide_up(points_of(slice), kBinnedPoints), binnings, replicates},
                           {rows, inputs_.values.get(), inputs_.binnings.get(), slot.bins.get()});
    }
    if (const u64 fine = divide_up(early_points(slice), kFineLeaf); fine > 0) {
      launch.leaf_samples = kFineLeaf;
      sum_finely_.queue_on(
          queue, launch, {fine, results_, replicates},
          {rows, slot.fine_sums.with_room(replicates * fine * results_ * sizeof(LeafSums<Sum>))});
    }
  }

  static std::vector<LeafSums<double>> read_leaves(const Slot& slot, const Buffer& buffer, u64 count) {
    std::vector<LeafSums<Sum>> sums = slot.read<LeafSums<Sum>>(buffer, count);
    if constexpr (kIsDouble<Sum>) {
      return sums;
    } else {
      std::vector<LeafSums<double>> wide(count);
      std::ranges::transform(sums, wide.begin(), widened);
      return wide;
    }
  }

  void read_sums(const Batch& batch, const Slot& slot, std::span<Tally> tallies,
                 std::span<Extremes> extremes) const {
    const u64 leaves = batch.leaves();
    const u64 early = early_points(batch.slice);
    const auto sums = read_leaves(slot, slot.sums, tallies.size() * leaves * results_);
    const std::vector<Sum> read = slot.read<Sum>(slot.products, tallies.size() * leaves * pairs_);
    const std::vector<double> products(read.begin(), read.end());
    add_extremes(read_leaves(slot, slot.fine_sums, tallies.size() * divide_up(early, kFineLeaf) * results_),
                 extremes);
    for (std::size_t r = 0; r < tallies.size(); ++r) {
      const Leaves own = {std::span(sums).subspan(r * leaves * results_, leaves * results_),
                          std::span(products).subspan(r * leaves * pairs_, leaves * pairs_)};
      add_blocks(*problem_.model, batch, own, tallies[r]);
      add_extremes(own.sums.subspan(divide_up(early, tile_) * results_), extremes);
    }
  }

  void read_bins(const Slot& slot, std::span<Tally> tallies) const {
    const u64 each = bin_sizes_.words();
    const std::vector<u64> words = slot.read<u64>(slot.bins, tallies.size() * each);
    for (std::size_t r = 0; r < tallies.size(); ++r) {
      tallies[r].bins.resize(each);
      bin_sizes_.split(tallies[r].bins).merge(std::span(words).subspan(r * each, each));
    }
  }

  void read_rows(const Slice& slice, const Slot& slot, std::span<Tally> tallies) const {
    const u64 stride = stride_of(slice);
    const std::vector<Real> rows = slot.read<Real>(slot.rows, tallies.size() * results_ * stride);
    for (std::size_t r = 0; r < tallies.size(); ++r) {
      for (u64 point = 0; point < points_of(slice); ++point) {
        for (u64 i = 0; i < results_; ++i)
          tallies[r].rows.push_back(rows[(r * results_ + i) * stride + point]);
      }
    }
  }

  Context& context_;
  Problem problem_;
  Shape shape_;
  Inputs inputs_;
  u64 tile_;
  u32 results_;
  u32 pairs_;
  BinSizes bin_sizes_;
  u64 group_points_;  // Of the model's own kernel.
  Launchable write_rows_, make_axes_, sum_results_, sum_finely_, sum_pairs_, count_bins_;
  BatchLimits limits_;
};

}  // namespace

std::shared_ptr<Kernel> make_model_kernel(Context& context, const Problem& problem, const Shape& shape,
                                          const cl::Program& program) {
  if (problem.model->precision == Precision::kDouble)
    return std::make_shared<ModelKernel<double, double>>(context, problem, shape, program);
  if (context.facts().doubles)
    return std::make_shared<ModelKernel<float, double>>(context, problem, shape, program);
  return std::make_shared<ModelKernel<float, float>>(context, problem, shape, program);
}

}  // namespace mcpi::gpu::opencl
