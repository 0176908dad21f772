// A fused kernel for each model and way to draw. It keeps only a sum and a sum of squares.
#include <curand.h>

#include <cmath>

#include "bench/native/device.cuh"
#include "bench/native/draws.cuh"
#include "bench/native/models.cuh"
#include "bench/native/peers.h"

namespace mcpi::bench {
namespace {

// A thread runs four samples side by side, so no draw is wasted, whatever the dimension.
template <class Model, class State, class Draws>
__global__ void __launch_bounds__(kBlockThreads)
    simulate(Draws draws, std::uint64_t seed, unsigned rounds, double2* totals) {
  State state;
  curand_init(seed, blockIdx.x * kBlockThreads + threadIdx.x, 0, &state);
  double sum = 0, squares = 0;
#pragma unroll 1
  for (unsigned round = 0; round < rounds; ++round) {
    Model samples[4];
#pragma unroll Model::kUnroll
    for (int j = 0; j < Model::kDraws; ++j) {
      const auto drawn = draws(state);
#pragma unroll
      for (int i = 0; i < 4; ++i) samples[i].take(j, drawn[i]);
    }
    const auto a = samples[0].value(), b = samples[1].value(), c = samples[2].value(), d = samples[3].value();
    sum += a + b + c + d;
    squares += a * a + b * b + c * c + d * d;
  }
  add_over_block(sum, &totals->x);
  add_over_block(squares, &totals->y);
}

template <class Model, class State, class Draws>
Form form(Draws draws) {
  const auto set_up = [draws]() -> Run {
    return [draws, blocks = one_wave(simulate<Model, State, Draws>), totals = on_device<double2>()](
               std::uint64_t samples, std::uint64_t seed) {
      const std::uint64_t batch = std::uint64_t{4} * blocks * kBlockThreads;
      const std::uint64_t rounds = batches_for(samples, batch), count = rounds * batch;
      require(cudaMemsetAsync(totals.get(), 0, sizeof(double2)));
      simulate<Model, State, Draws><<<blocks, kBlockThreads>>>(draws, seed, rounds, totals.get());
      const double2 sums = read_back(totals.get());
      const double mean = sums.x / count;
      return Answer{mean, count, std::sqrt((sums.y / count - mean * mean) / count)};
    };
  };
  return {std::string(std::is_same_v<State, Philox> ? "Philox, " : "XORWOW, ") + Draws::kName, set_up};
}

template <class Model, class Real>
Forms on_normals() {
  Forms forms = {form<Model, Philox>(CurandNormals<Real>()), form<Model, Philox>(InverseNormals<Real>())};
  if constexpr (std::is_same_v<Real, float>) {
    forms.push_back(form<Model, Xorwow>(CurandNormals<Real>()));
  } else {
    forms.push_back(form<Model, Philox>(BoxMuller()));
    forms.push_back(form<Model, Xorwow>(BoxMuller()));
  }
  return forms;
}

template <class Model>
Forms on_counts() {
  TabledCounts tabled{};  // Its table lasts as long as the program.
  require(curandCreatePoissonDistribution(Model::kMean, &tabled.table));
  return {form<Model, Philox>(tabled), form<Model, Xorwow>(tabled),
          form<Model, Philox>(PoissonCounts{Model::kMean})};
}

template <class Real>
Forms in_precision(std::string_view problem) {
  if (problem == "asian") return on_normals<Asian<Real>, Real>();
  if (problem == "keister") return on_normals<Keister<Real>, Real>();
  if (problem == "poisson") return on_counts<Poisson<Real>>();
  if (problem != "product_peak") return {};
  return {form<ProductPeak<Real>, Philox>(Uniforms<Real>()),
          form<ProductPeak<Real>, Xorwow>(Uniforms<Real>())};
}

}  // namespace

Forms model_kernels(std::string_view problem, bool single) {
  if (single) return in_precision<float>(problem);
  if (problem == "heston_barrier") return on_normals<Heston, double>();
  if (problem == "basket") return on_normals<Basket, double>();
  return in_precision<double>(problem);
}

}  // namespace mcpi::bench
