#include "cpu/count_hits.h"

#include "core/hit_test.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/count_hits.cc"
#include <hwy/foreach_target.h>
// foreach_target.h must come first.
#include <hwy/highway.h>

#include "cpu/hit_filter-inl.h"
#include "cpu/walks/curand-inl.h"
#include "cpu/walks/lattice-inl.h"
#include "cpu/walks/mrg31k3p-inl.h"
#include "cpu/walks/philox-inl.h"
#include "cpu/walks/sfc32-inl.h"
#include "cpu/walks/sobol-inl.h"

HWY_BEFORE_NAMESPACE();
namespace mcpi::cpu::HWY_NAMESPACE {
namespace {

template <class Walk>
HWY_NOINLINE u64 count_exactly(const Walk& walk, typename Walk::Cursor cursor, u64 tile, u32 group,
                               const Slice& slice) {
  u64 hits = 0;
  u32 step = group * kGroupSteps;
  walk.visit_group(cursor, group, [&](Words x, Words y) HWY_ATTR {
    const LaneArray xs(x);
    const LaneArray ys(y);
    for (u32 lane = 0; lane < kLanes; ++lane) {
      hits += slice.holds(tile * kTileSamples + Walk::offset(step, lane)) && is_hit(xs[lane], ys[lane]);
    }
    ++step;
  });
  return hits;
}

// The one skeleton for every sampler. A group of points goes through the fast filter, and is counted again in
// integers if the filter is in doubt or the slice ends inside its tile.
template <class Walk>
u64 count_replicate(const Sampling& sampling, u64 replicate, const Slice& slice) {
  Walk walk(sampling, replicate, slice.begin / kTileSamples);
  u64 hits = 0;
  for (u64 tile = slice.begin / kTileSamples; tile * kTileSamples < slice.end; ++tile) {
    const bool whole = slice.holds(tile * kTileSamples) && slice.holds((tile + 1) * kTileSamples - 1);
    typename Walk::Cursor cursor = walk.start(tile);
    for (u32 group = 0; group < kTileSteps / kGroupSteps; ++group) {
      const typename Walk::Cursor before = cursor;
      HitFilter filter;
      walk.visit_group(cursor, group, [&](Words x, Words y) HWY_ATTR { filter.add(x, y); });
      hits += whole && filter.sure() ? filter.hits() : count_exactly(walk, before, tile, group, slice);
    }
  }
  return hits;
}

u64 count(const Sampling& sampling, u64 replicate, const Slice& slice) {
  switch (sampling.sampler) {
    case Sampler::kPhilox: return count_replicate<PhiloxWalk>(sampling, replicate, slice);
    case Sampler::kCurand: return count_replicate<CurandWalk>(sampling, replicate, slice);
    case Sampler::kSfc32: return count_replicate<Sfc32Walk>(sampling, replicate, slice);
    case Sampler::kMrg31k3p: return count_replicate<Mrg31k3pWalk>(sampling, replicate, slice);
    case Sampler::kSobol: return count_replicate<SobolWalk>(sampling, replicate, slice);
    case Sampler::kLattice: return count_replicate<LatticeWalk>(sampling, replicate, slice);
  }
  __builtin_unreachable();
}

const char* target_name() { return hwy::TargetName(HWY_TARGET); }

}  // namespace
}  // namespace mcpi::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace mcpi::cpu {

HWY_EXPORT(count);
HWY_EXPORT(target_name);

std::vector<u64> count_hits(const Sampling& sampling, const Slice& slice) {
  std::vector<u64> hits(slice.replicates);
  for (u32 r = 0; r < slice.replicates; ++r) {
    hits[r] = HWY_DYNAMIC_DISPATCH(count)(sampling, slice.first_replicate + r, slice);
  }
  return hits;
}

const char* instruction_set() { return HWY_DYNAMIC_DISPATCH(target_name)(); }

}  // namespace mcpi::cpu
#endif
