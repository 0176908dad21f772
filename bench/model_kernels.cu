// mcpi-bench-kernels: fused kernels for some of examples/, as one would write them for a single model. They
// have the params built in, and keep only a sum and a sum of squares. Each prints a line of JSON.
#include <curand_kernel.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cub/block/block_reduce.cuh>
#include <vector>

#include "core/distributions/normal.h"

namespace mcpi::bench {
namespace {

constexpr int kThreads = 256;
constexpr int kBlocksPerMultiprocessor = 32;
constexpr int kRuns = 5;

struct CudaInverse {
  static constexpr const char* kName = "normcdfinv";
  __device__ double operator()(u32 word) const { return normcdfinv((word + 0.5) * 0x1p-32); }
};

// The harder one to beat: the kernel borrows mcpi's own inverse.
struct OurInverse {
  static constexpr const char* kName = "mcpi's inverse";
  __device__ double operator()(u32 word) const { return standard_normal<double>(word); }
};

__device__ uint4 four_words(u32 sample, u32 column) {
  return curand_Philox4x32_10({column, sample, blockIdx.x * kThreads + threadIdx.x, 0}, {42, 0});
}

struct Heston {
  static constexpr const char* kName = "heston_barrier";
  static constexpr u32 kThreadSamples = 16;

  template <class Normal>
  __device__ static double sample(u32 index, Normal normal) {
    constexpr int kSteps = 252;
    constexpr double kDt = 1.0 / kSteps, kRate = 0.05, kKappa = 2, kTheta = 0.04, kXi = 0.3, kRho = -0.7;
    double log_price = log(100.0), highest = log_price, variance = 0.04;
    const auto step = [&](double z, double other) {
      const double v = fmax(variance, 0.0);
      const double spread = sqrt(v * kDt);
      log_price += (kRate - v / 2) * kDt + spread * z;
      variance += kKappa * kDt * (kTheta - v) + kXi * spread * (kRho * z + sqrt(1 - kRho * kRho) * other);
      highest = fmax(highest, log_price);
    };
    for (int column = 0; column < kSteps / 2; ++column) {
      const uint4 words = four_words(index, column);
      step(normal(words.x), normal(words.y));
      step(normal(words.z), normal(words.w));
    }
    return highest < log(130.0) ? exp(-kRate) * fmax(exp(log_price) - 100, 0.0) : 0;
  }
};

struct Basket {
  static constexpr const char* kName = "basket";
  static constexpr u32 kThreadSamples = 1024;

  template <class Normal>
  __device__ static double sample(u32 index, Normal normal) {
    constexpr int kAssets = 5;
    constexpr double kRate = 0.05;
    constexpr double kVolatility[kAssets] = {0.2, 0.25, 0.3, 0.15, 0.35};
    constexpr double kFactor[kAssets][kAssets] = {
        // Cholesky's, of the example's correlations.
        {1},
        {0.5, 0.866025403784439},
        {0.3, 0.288675134594813, 0.90921211313239},
        {0.2, 0.23094010767585, 0.410611922059789, 0.859106812991861},
        {0.1, 0.173205080756888, 0.241967739785233, 0.280110875215004, 0.90718769308755}};
    const uint4 first = four_words(index, 0);
    const double z[kAssets] = {normal(first.x), normal(first.y), normal(first.z), normal(first.w),
                               normal(four_words(index, 1).x)};
    double total = 0;
#pragma unroll
    for (int i = 0; i < kAssets; ++i) {
      double exponent = kRate - kVolatility[i] * kVolatility[i] / 2;
#pragma unroll
      for (int j = 0; j <= i; ++j) exponent += kVolatility[i] * kFactor[i][j] * z[j];
      total += exp(exponent);
    }
    return exp(-kRate) * fmax(total * (100.0 / kAssets) - 100, 0.0);
  }
};

template <class Model, class Normal>
__global__ void __launch_bounds__(kThreads) simulate(double* totals) {
  double sums[2] = {};
  for (u32 i = 0; i < Model::kThreadSamples; ++i) {
    const double value = Model::sample(i, Normal());
    sums[0] += value;
    sums[1] += value * value;
  }
  for (int k = 0; k < 2; ++k) {
    const double sum = cub::BlockReduce<double, kThreads>().Sum(sums[k]);
    if (threadIdx.x == 0) atomicAdd(totals + k, sum);
    __syncthreads();
  }
}

__device__ double device_totals[2];

template <class Model, class Normal>
void report(int blocks) {
  double* on_device = nullptr;
  cudaGetSymbolAddress(reinterpret_cast<void**>(&on_device), device_totals);
  double totals[2] = {};
  std::vector<double> times;
  for (int run = 0; run <= kRuns; ++run) {
    const auto start = std::chrono::steady_clock::now();
    cudaMemset(on_device, 0, sizeof totals);
    simulate<Model, Normal><<<blocks, kThreads>>>(on_device);
    cudaMemcpy(totals, on_device, sizeof totals, cudaMemcpyDeviceToHost);
    if (run > 0)
      times.push_back(std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
  }
  std::sort(times.begin(), times.end());
  const double samples = static_cast<double>(blocks) * kThreads * Model::kThreadSamples;
  const double mean = totals[0] / samples;
  std::printf(R"({"model": "%s", "peer": "%s", "rate": %.6g, "value": %.12g, "error": %.6g})"
              "\n",
              Model::kName, Normal::kName, samples / times[kRuns / 2], mean,
              std::sqrt((totals[1] / samples - mean * mean) / samples));
}

}  // namespace
}  // namespace mcpi::bench

int main() {
  using namespace mcpi::bench;
  int multiprocessors = 0;
  if (cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, 0) == cudaSuccess) {
    const int blocks = multiprocessors * kBlocksPerMultiprocessor;
    report<Heston, CudaInverse>(blocks);
    report<Heston, OurInverse>(blocks);
    report<Basket, CudaInverse>(blocks);
    report<Basket, OurInverse>(blocks);
  }
  const cudaError_t status = cudaGetLastError();
  if (status != cudaSuccess) std::fprintf(stderr, "mcpi-bench-kernels: %s\n", cudaGetErrorString(status));
  return status != cudaSuccess;
}
