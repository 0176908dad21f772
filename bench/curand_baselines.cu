#include <curand.h>
#include <curand_kernel.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>

#include <cub/block/block_reduce.cuh>
#include <cub/device/device_reduce.cuh>
#include <memory>
#include <stdexcept>

#include "bench/baselines.h"

namespace mcpi::bench {
namespace {

using Total = unsigned long long;

constexpr int kBlockThreads = 256;

template <class Status>
void require(Status status) {
  if (status != Status{}) throw std::runtime_error("a baseline failed with status " + std::to_string(status));
}

template <class T>
std::shared_ptr<T> on_device(std::size_t size) {
  T* memory = nullptr;
  require(cudaMalloc(&memory, size * sizeof(T)));
  return {memory, cudaFree};
}

Total read_back(const Total* total) {
  Total value = 0;
  require(cudaMemcpy(&value, total, sizeof value, cudaMemcpyDeviceToHost));
  return value;
}

__device__ unsigned inside(float x, float y) { return x * x + y * y < 1; }

__device__ unsigned next_two(curandStatePhilox4_32_10_t& state) {
  const float4 u = curand_uniform4(&state);
  return inside(u.x, u.y) + inside(u.z, u.w);
}

__device__ unsigned next_two(curandStateXORWOW_t& state) {
  const float4 u{curand_uniform(&state), curand_uniform(&state), curand_uniform(&state),
                 curand_uniform(&state)};
  return inside(u.x, u.y) + inside(u.z, u.w);
}

// XORWOW's five words of state return to their registers every five draws, so it unrolls best by five.
template <class State, int kUnroll>
__global__ void fused(unsigned pairs, Total* total) {
  State state;
  curand_init(42, blockIdx.x * kBlockThreads + threadIdx.x, 0, &state);
  unsigned hits = 0;
#pragma unroll kUnroll
  for (unsigned i = 0; i < pairs; ++i) hits += next_two(state);
  const Total sum = cub::BlockReduce<Total, kBlockThreads>().Sum(Total{hits});
  if (threadIdx.x == 0) atomicAdd(total, sum);
}

template <class State, int kUnroll>
Baseline fused_baseline(std::string name) {
  int multiprocessors = 0;
  require(cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, 0));
  return {std::move(name),
          [blocks = 8 * multiprocessors, total = on_device<Total>(1)](std::uint64_t samples) {
            const std::uint64_t per_pair = std::uint64_t{2} * blocks * kBlockThreads;
            const auto pairs = static_cast<unsigned>(samples / per_pair);
            require(cudaMemsetAsync(total.get(), 0, sizeof(Total)));
            fused<State, kUnroll><<<blocks, kBlockThreads>>>(pairs, total.get());
            require(cudaGetLastError());
            return Count{read_back(total.get()), pairs * per_pair};
          }};
}

struct StoredPoint {
  const float* coordinates;
  std::size_t points;
  __device__ Total operator()(std::size_t i) const { return inside(coordinates[i], coordinates[points + i]); }
};

}  // namespace

Baseline curand_fused_philox() {
  return fused_baseline<curandStatePhilox4_32_10_t, 4>("a fused kernel on cuRAND's Philox");
}

Baseline curand_fused_xorwow() {
  return fused_baseline<curandStateXORWOW_t, 5>("a fused kernel on cuRAND's XORWOW");
}

Baseline curand_host_sobol() {
  constexpr std::size_t kBatch = 1 << 28;  // 2 GiB of points.
  curandGenerator_t made = nullptr;
  require(curandCreateGenerator(&made, CURAND_RNG_QUASI_SOBOL32));
  const std::shared_ptr<curandGenerator_st> generator(made, curandDestroyGenerator);
  require(curandSetQuasiRandomGeneratorDimensions(made, 2));

  constexpr std::size_t kScratch = 1 << 20;
  return {"cuRAND's host Sobol with a CUB reduction",
          [generator, points = on_device<float>(2 * kBatch), scratch = on_device<char>(kScratch),
           total = on_device<Total>(1)](std::uint64_t samples) {
            const auto hits = thrust::make_transform_iterator(thrust::counting_iterator<std::size_t>(0),
                                                              StoredPoint{points.get(), kBatch});
            Count count{};
            for (; count.samples < samples; count.samples += kBatch) {
              if (count.samples % (std::uint64_t{1} << 31) == 0)
                require(curandSetGeneratorOffset(generator.get(), 0));
              require(curandGenerateUniform(generator.get(), points.get(), 2 * kBatch));
              std::size_t scratch_bytes = kScratch;
              require(cub::DeviceReduce::Sum(scratch.get(), scratch_bytes, hits, total.get(), kBatch));
              count.hits += read_back(total.get());
            }
            return count;
          }};
}

}  // namespace mcpi::bench
