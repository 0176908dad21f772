// What the CUDA peers share.
#pragma once

#include <cstdint>
#include <cub/block/block_reduce.cuh>
#include <memory>
#include <stdexcept>
#include <string>

namespace mcpi::bench {

constexpr int kBlockThreads = 256;

template <class Status>
void require(Status status) {
  if (status != Status{})
    throw std::runtime_error("a CUDA call failed with status " + std::to_string(status));
}

template <class T>
std::shared_ptr<T> on_device(std::size_t size = 1) {
  T* memory = nullptr;
  require(cudaMalloc(&memory, size * sizeof(T)));
  return {memory, cudaFree};
}

// Waits for the kernels before it.
template <class T>
T read_back(const T* on_gpu) {
  require(cudaGetLastError());
  T value{};
  require(cudaMemcpy(&value, on_gpu, sizeof value, cudaMemcpyDeviceToHost));
  return value;
}

// As many blocks as the GPU holds at once.
template <class Kernel>
int one_wave(Kernel kernel) {
  int multiprocessors = 0;
  int blocks = 0;
  require(cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, 0));
  require(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, kernel, kBlockThreads, 0));
  return multiprocessors * blocks;
}

inline std::uint64_t batches_for(std::uint64_t samples, std::uint64_t batch) {
  return (samples + batch - 1) / batch;
}

template <class T>
__device__ void add_over_block(T value, T* total) {
  const T sum = cub::BlockReduce<T, kBlockThreads>().Sum(value);
  if (threadIdx.x == 0) atomicAdd(total, sum);
  __syncthreads();
}

}  // namespace mcpi::bench
