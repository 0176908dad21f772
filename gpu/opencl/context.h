// One open device: its programs, its queue, and the slots that slices lease.
#pragma once

#include <chrono>
#include <deque>
#include <functional>
#include <map>
#include <mutex>
#include <string>
#include <vector>

#include "engine/backend.h"
#include "engine/schedule/task_queue.h"
#include "gpu/opencl/buffer.h"
#include "gpu/opencl/device/launch.h"
#include "gpu/opencl/devices.h"

namespace mcpi::gpu::opencl {

// A kernel, which fixes the size of its work-groups.
struct Launchable {
  Launchable() = default;
  Launchable(cl::Kernel its_kernel, const cl::Device& device);

  // Every kernel takes a Launch, and then buffers.
  void queue_on(const cl::CommandQueue& queue, const Launch& launch, std::array<u64, 3> groups,
                const std::vector<cl::Buffer>& buffers);

  cl::Kernel kernel;
  u64 items = 0;
};

// What a slice has to itself.
struct Slot {
  Slot(const cl::Context& context, const cl::Device& device, const HeldBytes& held);

  // After the kernels that wrote it have finished.
  template <class T>
  std::vector<T> read(const Buffer& buffer, std::size_t size) const {
    std::vector<T> copy(size);
    if (size > 0) reads.enqueueReadBuffer(buffer.get(), CL_TRUE, 0, size * sizeof(T), copy.data());
    return copy;
  }

  // A driver may allocate only at a launch. Those that it could not would fail every later slice.
  void drop_buffers();

  cl::CommandQueue reads;  // So that none waits for the other slot's kernels.
  Buffer axes, cells, rows, sums, fine_sums, products, bins;
  Seconds time{};  // For which the slice has held the device.
};

// Thread-safe.
class Context {
 public:
  // One slice's kernels run while the other's sums are read and merged.
  static constexpr int kSlots = 2;

  Context(const Facts& facts, HeldBytes held);

  const Facts& facts() const { return facts_; }
  Buffer buffer() const { return {context_, held_}; }

  // Compiles it, to the end: some drivers would leave half of that to the first launch. Fails with kNoDevice.
  cl::Program build(const std::string& source) const;

  // Likewise, and only once, for the few programs that are the same for every model.
  cl::Program fixed_program(const std::string& source);

  Launchable kernel(const cl::Program& program, const char* name) const { return {{program, name}, device_}; }

  const cl::Buffer& normal_table(Precision precision);

  // Runs a slice on a thread of its own, with a slot, of which one must be free.
  void run(std::function<Tally(Slot&)> work, Callback<Tally> done);

  // Calls `launch` with the one queue that all kernels take in turn, and waits for what it queued.
  void launch_and_wait(Slot& slot, const std::function<void(const cl::CommandQueue&)>& launch);

 private:
  using Clock = std::chrono::steady_clock;

  void warm_up(cl::Program& program) const;
  Slot& lease();
  void release(Slot& slot);

  Facts facts_;
  HeldBytes held_;
  cl::Device device_;
  cl::Context context_;

  std::mutex shared_mutex_;  // Over what all jobs share, which the first of them makes.
  std::map<std::string, cl::Program> fixed_;
  Buffer normal_nodes_, normal_lines_;

  std::mutex queue_mutex_;  // Also over every kernel's arguments.
  cl::CommandQueue queue_;

  std::mutex slots_mutex_;
  std::deque<Slot> slots_;
  std::vector<Slot*> free_;
  Clock::time_point last_finished_;
  TaskQueue threads_{kSlots};
};

}  // namespace mcpi::gpu::opencl
