// Device memory that is taken and given back in stream order, which stalls no other stream.
#pragma once

#include <memory>
#include <span>

#include "gpu/handles.h"

namespace mcpi::gpu {

struct FreeOnStream {
  cudaStream_t stream = nullptr;
  void operator()(void* memory) const { cudaFreeAsync(memory, stream); }
};

// It is freed after the work that its stream holds by then. The stream must outlive it.
template <class T>
using PoolArray = std::unique_ptr<T[], FreeOnStream>;

class MemoryPool {
 public:
  explicit MemoryPool(int ordinal);

  // Null for a size of 0. Fails with kFull if the device has no room.
  template <class T>
  PoolArray<T> allocate(std::size_t size, cudaStream_t stream) const {
    void* memory = nullptr;
    if (size > 0) {
      check(cudaMallocFromPoolAsync(&memory, size * sizeof(T), pool_.get(), stream),
            "allocating for a model");
    }
    return PoolArray<T>(static_cast<T*>(memory), {stream});
  }

  // A copy that any stream may read once `finish_uploads` has returned.
  template <class T>
  PoolArray<T> upload(std::span<const T> items) const {
    PoolArray<T> copy = allocate<T>(items.size(), uploads_.get());
    if (copy) {
      check(cudaMemcpyAsync(copy.get(), items.data(), items.size_bytes(), cudaMemcpyHostToDevice,
                            uploads_.get()),
            "copying a model's values");
    }
    return copy;
  }

  void finish_uploads() const { check(cudaStreamSynchronize(uploads_.get()), "copying a model's values"); }

 private:
  PoolHandle pool_;
  StreamHandle uploads_;
};

}  // namespace mcpi::gpu
