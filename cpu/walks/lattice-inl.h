// Lattice points in SIMD.
#if defined(MCPI_CPU_WALKS_LATTICE_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef MCPI_CPU_WALKS_LATTICE_INL_H
#undef MCPI_CPU_WALKS_LATTICE_INL_H
#else
#define MCPI_CPU_WALKS_LATTICE_INL_H
#endif

#include <hwy/highway.h>

#include "core/sampler.h"
#include "core/samplers/lattice.h"
#include "cpu/walks/walk-inl.h"

HWY_BEFORE_NAMESPACE();
namespace mcpi::cpu::HWY_NAMESPACE {

// A tile is a shifted lattice of its own. Taken in that lattice's natural order, which is the bit reversal of
// the index, each step adds a constant.
class LatticeWalk {
 public:
  struct Cursor {
    Words x, y;
  };

  LatticeWalk(const Sampling& sampling, u64 replicate, u64 /*first_tile*/)
      : x_(lattice_axis(sampling.seed, replicate, 0, sampling.lattice_vector()[0])),
        y_(lattice_axis(sampling.seed, replicate, 1, sampling.lattice_vector()[1])) {}

  HWY_INLINE Cursor start(u64 tile) const { return {first_step(x_, tile), first_step(y_, tile)}; }

  static u32 offset(u32 step, u32 lane) { return reverse_bits((step * kLanes + lane) * kSpacing); }

  template <class Visit>
  HWY_INLINE void visit_group(Cursor& cursor, u32 /*group*/, Visit visit) const {
    for (u32 step = 0; step < kGroupSteps; ++step) {
      visit(cursor.x, cursor.y);
      cursor.x = hn::Add(cursor.x, splat(x_.step * kSpacing * kLanes));
      cursor.y = hn::Add(cursor.y, splat(y_.step * kSpacing * kLanes));
    }
  }

 private:
  static constexpr u32 kSpacing = (u64{1} << 32) / kTileSamples;

  static HWY_INLINE Words first_step(const LatticeAxis& axis, u64 tile) {
    return hn::Add(splat(lattice_at(axis, low_word(tile * kTileSamples))),
                   hn::Mul(hn::Iota(WordTag(), 0), splat(axis.step * kSpacing)));
  }

  LatticeAxis x_, y_;
};

}  // namespace mcpi::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
