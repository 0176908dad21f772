#include "gpu/opencl/pi_kernel.h"

#include "gpu/opencl/sampler_table.h"
#include "gpu/opencl/source.h"

namespace mcpi::gpu::opencl {
namespace {

class PiKernel final : public Kernel {
 public:
  PiKernel(Context& context, const Problem& problem)
      : context_(context),
        problem_(problem),
        count_hits_(context.kernel(context.fixed_program(pi_source(problem.sampling.sampler)), "count_hits")),
        table_(context.buffer()) {
    table_.upload<u32>(sampler_table(problem.sampling, 2));
  }

  double nominal_rate() const override {
    return context_.facts().compute_units * (context_.facts().is_gpu ? 5e8 : 1e8);
  }

  // A work-item takes a stretch of a tile, and so may idle in a shorter slice.
  u64 least_slice() const override {
    return std::max<u64>(kLeastPiPoints * problem_.replicates, u64{kPiTile} * context_.facts().compute_units);
  }

  void run(const Slice& slice, Callback<Tally> done) override {
    context_.run([this, slice](Slot& slot) { return count(slice, slot); }, std::move(done));
  }

 private:
  Tally count(const Slice& slice, Slot& slot) {
    constexpr u64 kGroupsPerUnit = 32;  // Several waves even out the loads.
    const u64 tiles = divide_up(slice.end, kPiTile) - slice.begin / kPiTile;
    const u64 groups =
        std::clamp<u64>(kGroupsPerUnit * context_.facts().compute_units / slice.replicates, 1, tiles);
    const cl::Buffer& sums = slot.sums.with_room(groups * slice.replicates * sizeof(u64));
    const Launch launch = launch_of(problem_.sampling, 2, slice);
    context_.launch_and_wait(slot, [&](const cl::CommandQueue& queue) {
      count_hits_.queue_on(queue, launch, {groups, 1, slice.replicates}, {table_.get(), sums});
    });

    const std::vector<u64> by_group = slot.read<u64>(slot.sums, groups * slice.replicates);
    Tally tally{std::vector<u64>(slice.replicates)};
    for (std::size_t i = 0; i < by_group.size(); ++i) tally.hits[i / groups] += by_group[i];
    return tally;
  }

  Context& context_;
  Problem problem_;
  Launchable count_hits_;
  Buffer table_;
};

}  // namespace

std::shared_ptr<Kernel> make_pi_kernel(Context& context, const Problem& problem) {
  return std::make_shared<PiKernel>(context, problem);
}

}  // namespace mcpi::gpu::opencl
