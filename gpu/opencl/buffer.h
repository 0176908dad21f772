// Memory on a device, counted for the metrics.
#pragma once

#include <atomic>
#include <bit>
#include <memory>
#include <span>
#include <utility>

#include "core/portable.h"
#include "gpu/opencl/api.h"

namespace mcpi::gpu::opencl {

using HeldBytes = std::shared_ptr<std::atomic<u64>>;  // A kernel may be destroyed after its backend.

// It is null until it has a size.
class Buffer {
 public:
  Buffer(cl::Context context, HeldBytes held) : context_(std::move(context)), held_(std::move(held)) {}
  Buffer(const Buffer&) = delete;
  Buffer& operator=(const Buffer&) = delete;
  ~Buffer() { *held_ -= bytes_; }

  const cl::Buffer& get() const { return buffer_; }

  // Allocating may stall the device, so it never shrinks. What it held may be lost.
  const cl::Buffer& with_room(u64 bytes) {
    constexpr u64 kLargestStep = 16 << 20;
    const u64 step = std::min(std::bit_ceil(bytes), kLargestStep);
    if (bytes > bytes_) replace(CL_MEM_READ_WRITE, divide_up(bytes, step) * step, nullptr);
    return buffer_;
  }

  void drop() {
    *held_ -= std::exchange(bytes_, 0);
    const cl::Buffer dropped = std::move(buffer_);  // Assigning would throw if the device is lost.
  }

  template <class T>
  void upload(std::span<const T> items) {
    if (!items.empty())
      replace(CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR, items.size_bytes(), const_cast<T*>(items.data()));
  }

 private:
  void replace(cl_mem_flags flags, u64 bytes, void* contents) {
    buffer_ = cl::Buffer(context_, flags, bytes, contents);
    *held_ += bytes - std::exchange(bytes_, bytes);
  }

  cl::Context context_;
  HeldBytes held_;
  cl::Buffer buffer_;
  u64 bytes_ = 0;
};

}  // namespace mcpi::gpu::opencl
