// What the samplers' walks share. A walk makes the two-dimensional points of a tile, a vector at each step:
//
//   Walk(sampling, replicate, first_tile)
//   Cursor start(tile)                   for each tile in turn
//   visit_group(cursor, group, visit)    calls visit(x, y) for each of the next kGroupSteps steps
//   static offset(step, lane)            the index within the tile of the point that a lane has at a step
//
// Highway includes this file, like every -inl.h, once for each instruction set.
#if defined(MCPI_CPU_WALK_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef MCPI_CPU_WALK_INL_H
#undef MCPI_CPU_WALK_INL_H
#else
#define MCPI_CPU_WALK_INL_H
#endif

#include <hwy/highway.h>

#include "core/portable.h"

HWY_BEFORE_NAMESPACE();
namespace mcpi::cpu::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

// Walks keep vectors in structs, which needs a size that is known when compiling.
static_assert(!HWY_HAVE_SCALABLE);

using WordTag = hn::ScalableTag<u32>;
using Words = hn::Vec<WordTag>;

inline constexpr u32 kLanes = hn::MaxLanes(WordTag());
inline constexpr u32 kGroupSteps = 64;
inline constexpr u32 kTileSteps = 512;
inline constexpr u64 kTileSamples = u64{kTileSteps} * kLanes;

HWY_INLINE Words splat(u32 word) { return hn::Set(WordTag(), word); }

// A vector's lanes, one by one.
class LaneArray {
 public:
  LaneArray() = default;
  explicit LaneArray(Words words) { hn::StoreU(words, WordTag(), lanes_); }

  u32& operator[](u32 lane) { return lanes_[lane]; }
  u32 operator[](u32 lane) const { return lanes_[lane]; }
  Words words() const { return hn::LoadU(WordTag(), lanes_); }

 private:
  u32 lanes_[kLanes];
};

// For walks in which each lane has a run of consecutive points from a generator, which is the cursor.
struct SequentialWalk {
  static u32 offset(u32 step, u32 lane) { return lane * kTileSteps + step; }

  template <class Cursor, class Visit>
  static HWY_INLINE void visit_group(Cursor& cursor, u32 /*group*/, Visit visit) {
    for (u32 step = 0; step < kGroupSteps; ++step) {
      const Words x = cursor.next();
      visit(x, cursor.next());
    }
  }
};

}  // namespace mcpi::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
