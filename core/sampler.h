// The table of samplers, and the choices that fix a run's points.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "core/portable.h"

namespace mcpi {

// Saved states hold these numbers.
enum class Sampler : std::uint8_t { kPhilox, kSfc32, kMrg31k3p, kSobol, kLattice, kCurand };

struct SamplerInfo {
  Sampler sampler;
  std::string_view name;
  std::string_view summary;
  u32 max_dimensions;
  u64 max_points;  // In one replicate of a quasi-random sampler. Zero for a pseudo-random one.

  constexpr bool quasi_random() const { return max_points != 0; }
};

inline constexpr u32 kMaxDimensions = 1 << 20;

inline constexpr std::array kSamplers = {
    SamplerInfo{Sampler::kPhilox, "philox", "Philox4x32-10, the default", kMaxDimensions, 0},
    SamplerInfo{Sampler::kSfc32, "sfc32", "sfc32 keyed by Philox", kMaxDimensions, 0},
    SamplerInfo{Sampler::kMrg31k3p, "mrg31k3p", "MRG31k3p with clRNG's streams", kMaxDimensions, 0},
    SamplerInfo{Sampler::kSobol, "sobol", "scrambled Sobol points", 3667, u64{1} << 32},
    SamplerInfo{Sampler::kLattice, "lattice", "a shifted rank-1 lattice rule", 9125, u64{1} << 20},
    SamplerInfo{Sampler::kCurand, "curand", "cuRAND's Philox, a subsequence for each sample", kMaxDimensions,
                0},
};

constexpr const SamplerInfo& info(Sampler sampler) { return kSamplers.at(static_cast<std::size_t>(sampler)); }

// Refuses an unknown name with a list of the known ones.
Sampler sampler_named(std::string_view name);

struct Sampling {
  Sampler sampler = Sampler::kPhilox;
  u64 seed = 0;
  std::vector<u32> generating_vector;  // The user's own, for the lattice.

  bool quasi_random() const { return info(sampler).quasi_random(); }

  // The user's generating vector, or else the built-in one.
  std::span<const u32> lattice_vector() const;

  // The dimensions that its points have. A model's later coordinates come from core/samplers/padding.h.
  u32 own_dimensions() const;

  // The same, of a model that has `dimensions` in all.
  u32 own_dimensions(u32 dimensions) const { return std::min(dimensions, own_dimensions()); }

  // Refuses a sampling that cannot give points in this many dimensions. A model needs only its own.
  void check(u32 dimensions) const;
};

}  // namespace mcpi
