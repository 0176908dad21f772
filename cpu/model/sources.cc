// Compiles each sampler's CoordinateSource once for each instruction set, and picks one.
#include <algorithm>
#include <array>
#include <bit>
#include <numeric>
#include <utility>
#include <vector>

#include "core/samplers/curand.h"
#include "core/samplers/lattice.h"
#include "core/samplers/padding.h"
#include "core/samplers/sobol.h"
#include "cpu/model/coordinate_source.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/model/sources.cc"
#include <hwy/foreach_target.h>
// foreach_target.h must come first.
#include <hwy/highway.h>

#include "cpu/walks/mrg31k3p-inl.h"
#include "cpu/walks/philox-inl.h"
#include "cpu/walks/sfc32-inl.h"

// These build on the walks.
#include "cpu/model/block_sources-inl.h"
#include "cpu/model/quasi_random_sources-inl.h"
#include "cpu/model/sequential_sources-inl.h"
#include "cpu/model/sfc32_runs-inl.h"

HWY_BEFORE_NAMESPACE();
namespace mcpi::cpu::HWY_NAMESPACE {
namespace {

std::unique_ptr<CoordinateSource> source_for(const Sampling& sampling, u32 dimensions, u64 replicate) {
  const u64 seed = sampling.seed;
  switch (sampling.sampler) {
    case Sampler::kPhilox: return std::make_unique<PhiloxSource>(seed);
    case Sampler::kCurand: return std::make_unique<CurandSource>(seed);
    case Sampler::kSfc32:
      if (dimensions <= Sfc32Runs::kMostWords) return std::make_unique<ShortSfc32Source>(seed, dimensions);
      return std::make_unique<SequentialSource<Sfc32Runs, Sfc32Walk::Cursor>>(seed, dimensions);
    case Sampler::kMrg31k3p:
      return std::make_unique<SequentialSource<Mrg31k3pStarts, Mrg31k3pWalk::Cursor>>(seed, dimensions);
    case Sampler::kSobol: return std::make_unique<SobolSource>(sampling, dimensions, replicate);
    case Sampler::kLattice: return std::make_unique<LatticeSource>(sampling, dimensions, replicate);
  }
  __builtin_unreachable();
}

}  // namespace
}  // namespace mcpi::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace mcpi::cpu {

HWY_EXPORT(source_for);

std::unique_ptr<CoordinateSource> make_source(const Sampling& sampling, u32 dimensions, u64 replicate) {
  return HWY_DYNAMIC_DISPATCH(source_for)(sampling, dimensions, replicate);
}

}  // namespace mcpi::cpu
#endif
