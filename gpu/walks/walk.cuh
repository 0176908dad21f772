// What the samplers' walks share. A thread block takes a tile, and a walk makes one thread's points in it:
//
//   Key                                   what the host passes to the kernel, made by Walk::key(sampling)
//   Walk(key, replicate)                  called by the whole thread block together
//   Cursor start(tile)                    likewise
//   visit_group<kUnroll>(cursor, group, visit)
//                                         calls visit(x, y, offset) for each of the next kGroupPoints points,
//                                         where offset is the point's index within the tile
//   kTuning
#pragma once

#include "core/portable.h"
#include "core/sampler.h"

namespace mcpi::gpu {

inline constexpr u32 kThreads = 256;
inline constexpr u32 kThreadPoints = 512;  // One run of sfc32, and enough to hide any walk's start.
inline constexpr u32 kGroupPoints = 64;
inline constexpr u32 kTileSamples = kThreads * kThreadPoints;

// Chosen by timing each walk on a Hopper card.
struct Tuning {
  double rate;          // Samples a second on one multiprocessor, roughly.
  int resident_blocks;  // The compiler leaves registers for this many thread blocks.
  int rounded_up;       // Of every four conversions to float, how many leave the busy integer unit.
};

}  // namespace mcpi::gpu
