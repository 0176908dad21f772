// The ways to draw with cuRAND's device API. Each gives four draws at a time, as Philox makes them.
#pragma once

#include <curand_kernel.h>

#include <cuda/std/array>
#include <type_traits>

namespace mcpi::bench {

using Philox = curandStatePhilox4_32_10_t;
using Xorwow = curandStateXORWOW_t;

template <class T>
using Four = cuda::std::array<T, 4>;

inline __device__ uint4 four_words(Philox& state) { return curand4(&state); }

inline __device__ uint4 four_words(Xorwow& state) {
  return {curand(&state), curand(&state), curand(&state), curand(&state)};
}

// 32 bits each, as mcpi's have.
template <class Real>
struct Uniforms {
  static constexpr const char* kName = "32-bit uniforms";

  template <class State>
  __device__ Four<Real> operator()(State& state) const {
    const auto unit = [](unsigned word) { return Real(word) * Real(0x1p-32) + Real(0x1p-33); };
    const uint4 words = four_words(state);
    return {unit(words.x), unit(words.y), unit(words.z), unit(words.w)};
  }
};

template <class Real>
struct CurandNormals {
  static constexpr bool kSingle = std::is_same_v<Real, float>;
  static constexpr const char* kName = kSingle ? "curand_normal" : "curand_normal2_double";

  template <class State>
  __device__ Four<Real> operator()(State& state) const {
    if constexpr (!kSingle) {
      const double2 first = curand_normal2_double(&state), second = curand_normal2_double(&state);
      return {first.x, first.y, second.x, second.y};
    } else if constexpr (std::is_same_v<State, Philox>) {
      const float4 z = curand_normal4(&state);
      return {z.x, z.y, z.z, z.w};
    } else {
      const float2 first = curand_normal2(&state), second = curand_normal2(&state);
      return {first.x, first.y, second.x, second.y};
    }
  }
};

// It takes half the words of curand_normal2_double.
struct BoxMuller {
  static constexpr const char* kName = "Box-Muller on 32-bit uniforms";

  template <class State>
  __device__ Four<double> operator()(State& state) const {
    Four<double> z = Uniforms<double>()(state);
#pragma unroll
    for (int i = 0; i < 4; i += 2) {
      const double radius = sqrt(-2 * log(z[i]));
      double sine, cosine;
      sincospi(2 * z[i + 1], &sine, &cosine);
      z[i] = radius * sine;
      z[i + 1] = radius * cosine;
    }
    return z;
  }
};

template <class Real>
struct InverseNormals {
  static constexpr const char* kName = "normcdfinv";

  template <class State>
  __device__ Four<Real> operator()(State& state) const {
    Four<Real> z = Uniforms<Real>()(state);
#pragma unroll
    for (int i = 0; i < 4; ++i) {
      if constexpr (std::is_same_v<Real, float>) {
        z[i] = normcdfinvf(fminf(z[i], 1 - 0x1p-24F));  // The largest words round to 1.
      } else {
        z[i] = normcdfinv(z[i]);
      }
    }
    return z;
  }
};

struct PoissonCounts {
  static constexpr const char* kName = "curand_poisson";
  double mean;

  __device__ Four<unsigned> operator()(Philox& state) const {
    const uint4 counts = curand_poisson4(&state, mean);
    return {counts.x, counts.y, counts.z, counts.w};
  }
};

struct TabledCounts {
  static constexpr const char* kName = "curand_discrete";
  curandDiscreteDistribution_t table;

  __device__ Four<unsigned> operator()(Philox& state) const {
    const uint4 counts = curand_discrete4(&state, table);
    return {counts.x, counts.y, counts.z, counts.w};
  }

  __device__ Four<unsigned> operator()(Xorwow& state) const {
    return {curand_discrete(&state, table), curand_discrete(&state, table), curand_discrete(&state, table),
            curand_discrete(&state, table)};
  }
};

}  // namespace mcpi::bench
