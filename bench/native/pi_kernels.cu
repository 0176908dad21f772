// Pi on cuRAND, with the usual single-precision hit test: fused kernels, and the host API with CUB.
#include <curand.h>
#include <curand_kernel.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>

#include <cub/device/device_reduce.cuh>

#include "bench/native/device.cuh"
#include "bench/native/peers.h"

namespace mcpi::bench {
namespace {

using Total = unsigned long long;

Answer pi_from(const Total* hits, std::uint64_t samples) {
  return {4.0 * read_back(hits) / samples, samples};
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

// A seed that is known when compiling turns some of the state into constants. Runs then differ by
// subsequence.
template <class State, int kUnroll, bool kConstantSeed>
__global__ void fused(std::uint64_t seed, unsigned pairs, Total* total) {
  State state;
  const unsigned thread = blockIdx.x * kBlockThreads + threadIdx.x;
  curand_init(kConstantSeed ? 42 : seed, kConstantSeed ? seed * gridDim.x * kBlockThreads + thread : thread,
              0, &state);
  unsigned hits = 0;
#pragma unroll kUnroll
  for (unsigned i = 0; i < pairs; ++i) hits += next_two(state);
  add_over_block(Total{hits}, total);
}

template <class State, int kUnroll, bool kConstantSeed>
Run fused_run(int waves) {
  return [blocks = waves * one_wave(fused<State, kUnroll, kConstantSeed>), total = on_device<Total>()](
             std::uint64_t samples, std::uint64_t seed) {
    const std::uint64_t batch = std::uint64_t{2} * blocks * kBlockThreads;
    const std::uint64_t pairs = batches_for(samples, batch);
    require(cudaMemsetAsync(total.get(), 0, sizeof(Total)));
    fused<State, kUnroll, kConstantSeed><<<blocks, kBlockThreads>>>(seed, pairs, total.get());
    return pi_from(total.get(), pairs * batch);
  };
}

template <class State, int kUnroll>
Forms fused_forms() {
  return {{"one wave of blocks", [] { return fused_run<State, kUnroll, false>(1); }},
          {"four waves of blocks", [] { return fused_run<State, kUnroll, false>(4); }},
          {"one wave, a constant seed", [] { return fused_run<State, kUnroll, true>(1); }},
          {"four waves, a constant seed", [] { return fused_run<State, kUnroll, true>(4); }}};
}

struct StoredPoint {
  const float* coordinates;
  unsigned points;
  __device__ unsigned operator()(unsigned i) const { return inside(coordinates[i], coordinates[points + i]); }
};

__global__ void add_to_total(const unsigned* hits, Total* total) { *total += *hits; }

// The generator runs on from one run to the next, since seeding it is set-up.
Run stored_run(curandRngType_t type, unsigned batch) {
  const bool sobol = type == CURAND_RNG_QUASI_SOBOL32;
  curandGenerator_t made = nullptr;
  require(curandCreateGenerator(&made, type));
  const std::shared_ptr<curandGenerator_st> generator(made, curandDestroyGenerator);
  if (sobol) {
    require(curandSetQuasiRandomGeneratorDimensions(made, 2));
  } else if (type != CURAND_RNG_PSEUDO_MT19937) {
    require(curandSetGeneratorOrdering(made, CURAND_ORDERING_PSEUDO_DYNAMIC));  // Tuned to the GPU.
  }

  constexpr std::size_t kScratch = 1 << 20;
  return [=, points = on_device<float>(std::size_t{2} * batch), scratch = on_device<char>(kScratch),
          hits = on_device<unsigned>(), total = on_device<Total>()](std::uint64_t samples, std::uint64_t) {
    const auto tests = thrust::make_transform_iterator(thrust::counting_iterator<unsigned>(0),
                                                       StoredPoint{points.get(), batch});
    require(cudaMemsetAsync(total.get(), 0, sizeof(Total)));
    std::uint64_t done = 0;
    for (; done < samples; done += batch) {
      // The sequence is finite, so a long run repeats it.
      if (sobol && done % (std::uint64_t{1} << 31) == 0)
        require(curandSetGeneratorOffset(generator.get(), 0));
      require(curandGenerateUniform(generator.get(), points.get(), std::size_t{2} * batch));
      std::size_t scratch_bytes = kScratch;
      require(cub::DeviceReduce::Sum(scratch.get(), scratch_bytes, tests, hits.get(), batch));
      add_to_total<<<1, 1>>>(hits.get(), total.get());
    }
    return pi_from(total.get(), done);
  };
}

// The smaller batch stays in a large GPU's cache.
Forms stored_forms(std::initializer_list<std::pair<std::string, curandRngType_t>> generators) {
  Forms forms;
  for (const auto& generator : generators) {
    for (const int bits : {22, 28}) {
      forms.push_back({generator.first + ", batches of 2^" + std::to_string(bits),
                       [type = generator.second, bits] { return stored_run(type, 1U << bits); }});
    }
  }
  return forms;
}

}  // namespace

Forms pi_kernels(std::string_view peer) {
  if (peer == "philox") return fused_forms<curandStatePhilox4_32_10_t, 4>();
  // XORWOW's five words of state return to their registers every five draws, so it unrolls best by five.
  if (peer == "xorwow") return fused_forms<curandStateXORWOW_t, 5>();
  if (peer == "host-sobol") return stored_forms({{"Sobol", CURAND_RNG_QUASI_SOBOL32}});
  if (peer != "host") return {};
  return stored_forms({{"Philox", CURAND_RNG_PSEUDO_PHILOX4_32_10},
                       {"XORWOW", CURAND_RNG_PSEUDO_XORWOW},
                       {"MRG32k3a", CURAND_RNG_PSEUDO_MRG32K3A},
                       {"MTGP32", CURAND_RNG_PSEUDO_MTGP32},
                       {"MT19937", CURAND_RNG_PSEUDO_MT19937}});
}

}  // namespace mcpi::bench
