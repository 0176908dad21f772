// A fixed draw, from its DrawTable, as an operation for `together`. Only a blank table needs the operands.
#pragma once

#include "gpu/model/device/quantiles.cuh"

namespace mcpi::gpu::op {

template <class T, T (*kQuantile)(double a, double b, u32 word)>
struct Tabulated {
  // All of a warp's lanes take the same branch.
  __device__ __forceinline__ static Quick<T> quick(DrawTable table, double /*a*/, double /*b*/, u32 word) {
    if (table.kind() == DrawTable::Kind::kBlank) return {0, false};
    if (table.kind() != DrawTable::Kind::kCounts) return {static_cast<T>(table.value(word)), true};
    const Quick<u32> count = table.counts().guess(word);
    return {static_cast<T>(table.origin() + count.value), count.valid};
  }

  __device__ static T slow(DrawTable table, double a, double b, u32 word) {
    return table.kind() == DrawTable::Kind::kBlank ? kQuantile(a, b, word)
                                                   : static_cast<T>(table.value(word));
  }
};

}  // namespace mcpi::gpu::op
