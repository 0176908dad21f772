#include "gpu/opencl/context.h"

#include "gpu/model/normal_tables.h"
#include "gpu/model/shape.h"
#include "gpu/opencl/source.h"

namespace mcpi::gpu::opencl {

Launchable::Launchable(cl::Kernel its_kernel, const cl::Device& device)
    : kernel(std::move(its_kernel)),
      items(kernel.getWorkGroupInfo<CL_KERNEL_COMPILE_WORK_GROUP_SIZE>(device)[0]) {}

void Launchable::queue_on(const cl::CommandQueue& queue, const Launch& launch, std::array<u64, 3> groups,
                          const std::vector<cl::Buffer>& buffers) {
  kernel.setArg(0, launch);
  for (cl_uint position = 1; const cl::Buffer& buffer : buffers) kernel.setArg(position++, buffer);
  queue.enqueueNDRangeKernel(kernel, cl::NullRange, {groups[0] * items, groups[1], groups[2]}, {items, 1, 1});
}

Slot::Slot(const cl::Context& context, const cl::Device& device, const HeldBytes& held)
    : reads(context, device),
      axes(context, held),
      cells(context, held),
      rows(context, held),
      sums(context, held),
      fine_sums(context, held),
      products(context, held),
      bins(context, held) {}

void Slot::drop_buffers() {
  for (Buffer* buffer : {&axes, &cells, &rows, &sums, &fine_sums, &products, &bins}) buffer->drop();
}

Context::Context(const Facts& facts, HeldBytes held)
    : facts_(facts),
      held_(std::move(held)),
      device_(static_cast<cl_device_id>(facts.handle), true),
      context_(device_),
      normal_nodes_(buffer()),
      normal_lines_(buffer()),
      queue_(context_, device_) {
  for (int i = 0; i < kSlots; ++i) free_.push_back(&slots_.emplace_back(context_, device_, held_));
}

cl::Program Context::build(const std::string& source) const {
  try {
    cl::Program program(context_, whole_source(source, facts_));
    program.build(std::vector{device_}, build_options(facts_).c_str());
    warm_up(program);
    return program;
  } catch (const cl::BuildError& error) {
    const cl::BuildLogType logs = error.getBuildLog();
    fail(Error::Kind::kNoDevice, "{} {} could not compile for {}: error {}: {:.1500}", facts_.platform,
         facts_.driver, facts_.name, error.err(), logs.empty() ? "" : logs[0].second.c_str());
  } catch (const cl::Error& error) {
    throw error_of(error, fmt::format("compiling for {}", facts_.name), Error::Kind::kNoDevice);
  }
}

// With no points, a kernel does nothing.
void Context::warm_up(cl::Program& program) const {
  // PoCL compiles once more for the first grid of this many work-items.
  const u64 grid = facts_.platform == "Portable Computing Language" ? 1 << 16 : kMostItems;
  const cl::CommandQueue queue(context_, device_);
  std::vector<cl::Kernel> kernels;
  program.createKernels(&kernels);
  for (const cl::Kernel& kernel : kernels) {
    Launchable idle(kernel, device_);
    if (idle.items == 0) continue;  // Intel's driver may add a kernel of its own.
    if (facts_.card.vendor == kNvidia)
      check_stack(kernel.getWorkGroupInfo<CL_KERNEL_PRIVATE_MEM_SIZE>(device_));
    const std::vector<cl::Buffer> none(kernel.getInfo<CL_KERNEL_NUM_ARGS>() - 1);
    idle.queue_on(queue, {}, {grid / idle.items, 1, 1}, none);
  }
  queue.finish();
}

cl::Program Context::fixed_program(const std::string& source) {
  const std::lock_guard lock(shared_mutex_);
  if (!fixed_.contains(source)) fixed_.emplace(source, build(source));
  return fixed_.at(source);
}

const cl::Buffer& Context::normal_table(Precision precision) {
  const std::lock_guard lock(shared_mutex_);
  if (normal_lines_.get()() == nullptr) {
    const NormalTables tables = make_normal_tables();
    normal_nodes_.upload<NormalNode>(tables.nodes);
    normal_lines_.upload<NormalLine>(tables.lines);
  }
  return (precision == Precision::kSingle ? normal_lines_ : normal_nodes_).get();
}

void Context::run(std::function<Tally(Slot&)> work, Callback<Tally> done) {
  threads_.push([this, work = std::move(work), done = std::move(done)] {
    Slot& slot = lease();
    std::variant<Tally, Error> outcome = attempt([&] {
      Tally tally = checked("running a slice", [&] { return work(slot); });
      tally.time = slot.time;
      return tally;
    });
    if (std::holds_alternative<Error>(outcome)) slot.drop_buffers();
    release(slot);
    done(std::move(outcome));
  });
}

void Context::launch_and_wait(Slot& slot, const std::function<void(const cl::CommandQueue&)>& launch) {
  cl::Event finished;
  const Clock::time_point launched = Clock::now();
  {
    const std::lock_guard lock(queue_mutex_);
    launch(queue_);
    queue_.enqueueMarkerWithWaitList(nullptr, &finished);
    queue_.flush();
  }
  finished.wait();

  // Launches never overlap, so each is charged from the end of the one before.
  const std::lock_guard lock(slots_mutex_);
  const Clock::time_point now = Clock::now();
  slot.time += now - std::max(launched, std::exchange(last_finished_, now));
}

Slot& Context::lease() {
  const std::lock_guard lock(slots_mutex_);
  Slot& slot = *free_.back();
  free_.pop_back();
  slot.time = {};
  return slot;
}

void Context::release(Slot& slot) {
  const std::lock_guard lock(slots_mutex_);
  free_.push_back(&slot);
}

}  // namespace mcpi::gpu::opencl
