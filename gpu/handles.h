// Owners of CUDA's handles, and its errors as exceptions.
#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>
#include <memory>
#include <string_view>

#include "core/error.h"

namespace mcpi::gpu {

// Running out of memory fails one job. Any other failure means that the device is lost. Many are sticky, too:
// every stream is dead until the process restarts.
inline void check(cudaError_t status, std::string_view doing) {
  if (status == cudaSuccess) return;
  cudaGetLastError();  // Or this thread's next launch would report it again.
  fail(status == cudaErrorMemoryAllocation ? Error::Kind::kFull : Error::Kind::kUnavailable,
       "CUDA failed while {}: {}", doing, cudaGetErrorString(status));
}

// A release that fails is left unreported: the error has surfaced elsewhere, or the process is ending.
template <auto kRelease>
struct Releaser {
  void operator()(auto* handle) const { kRelease(handle); }
};

using StreamHandle = std::unique_ptr<CUstream_st, Releaser<cudaStreamDestroy>>;
using EventHandle = std::unique_ptr<CUevent_st, Releaser<cudaEventDestroy>>;
using LibraryHandle = std::unique_ptr<CUlib_st, Releaser<cudaLibraryUnload>>;
using PoolHandle = std::unique_ptr<CUmemPoolHandle_st, Releaser<cudaMemPoolDestroy>>;
template <class T>
using DeviceArray = std::unique_ptr<T[], Releaser<cudaFree>>;
template <class T>
using PinnedArray = std::unique_ptr<T[], Releaser<cudaFreeHost>>;  // Host memory that kernels can write.

inline StreamHandle make_stream() {
  cudaStream_t stream = nullptr;
  check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), "making a stream");
  return StreamHandle(stream);
}

// Waiting on it sleeps rather than spins.
inline EventHandle make_event() {
  cudaEvent_t event = nullptr;
  check(cudaEventCreateWithFlags(&event, cudaEventBlockingSync | cudaEventDisableTiming), "making an event");
  return EventHandle(event);
}

template <class T>
DeviceArray<T> make_device_array(std::size_t size) {
  void* memory = nullptr;
  check(cudaMalloc(&memory, size * sizeof(T)), "allocating device memory");
  return DeviceArray<T>(static_cast<T*>(memory));
}

template <class T>
PinnedArray<T> make_pinned_array(std::size_t size) {
  void* memory = nullptr;
  check(cudaHostAlloc(&memory, size * sizeof(T), cudaHostAllocMapped), "allocating pinned memory");
  return PinnedArray<T>(static_cast<T*>(memory));
}

}  // namespace mcpi::gpu
