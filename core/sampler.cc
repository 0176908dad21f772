#include "core/sampler.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/error.h"

namespace mcpi {
namespace {

// Frances Kuo's extensible vector lattice-33002-1024-1048576.9125, as the QMCPy package ships it.
constexpr u32 kKuoVector[] = {
#include "core/samplers/lattice_vector.inc"
};
static_assert(std::size(kKuoVector) == info(Sampler::kLattice).max_dimensions);

}  // namespace

Sampler sampler_named(std::string_view name) {
  std::vector<std::string_view> known;
  for (const SamplerInfo& entry : kSamplers) {
    if (entry.name == name) return entry.sampler;
    known.push_back(entry.name);
  }
  refuse("unknown sampler {:?}; the samplers are {}", name.substr(0, 40), fmt::join(known, ", "));
}

std::span<const u32> Sampling::lattice_vector() const {
  return generating_vector.empty() ? std::span<const u32>(kKuoVector) : generating_vector;
}

u32 Sampling::own_dimensions() const {
  return sampler == Sampler::kLattice ? static_cast<u32>(lattice_vector().size())
                                      : info(sampler).max_dimensions;
}

void Sampling::check(u32 dimensions) const {
  const SamplerInfo& entry = info(sampler);
  if (generating_vector.empty()) {
    if (dimensions <= entry.max_dimensions) return;
    refuse("the {} sampler has at most {} dimensions, and this needs {}", entry.name, entry.max_dimensions,
           dimensions);
  }
  if (sampler != Sampler::kLattice) {
    refuse("a generating vector is for the lattice sampler, not for {}", entry.name);
  }
  for (const u32 step : generating_vector) {
    if (step % 2 == 0) {
      refuse("the generating vector holds {}, which is even; its points would repeat coordinates", step);
    }
  }
  if (generating_vector.size() < dimensions) {
    refuse("the generating vector needs an entry for each of {} dimensions, and has {}", dimensions,
           generating_vector.size());
  }
}

}  // namespace mcpi
