// A fixed draw, from its DrawTable, as an operation for `together`. Only a blank table needs the operands.
#pragma once

#include "gpu/model/device/quantiles.h"
#include "gpu/model/device/together.cuh"

namespace mcpi::gpu::op {

template <class T, T (*kQuantile)(double a, double b, u32 word)>
struct Tabulated {
  // All of a warp's lanes take the same branch.
  __device__ __forceinline__ static Quick<T> quick(DrawTable table, double /*a*/, double /*b*/, u32 word) {
    if (table.kind == kBlankTable) return {0, false};
    if (table.kind != kCountsTable) return {static_cast<T>(look_up_draw(table, word)), true};
    const CountGuess count = guess_count(count_table(table.body), word);
    return {static_cast<T>(table.origin + count.value), count.valid};
  }

  __device__ static T slow(DrawTable table, double a, double b, u32 word) {
    return table.kind == kBlankTable ? kQuantile(a, b, word) : static_cast<T>(look_up_draw(table, word));
  }
};

template <class T>
struct FixedPoisson {
  __device__ __forceinline__ static Quick<T> quick(CountTable table, double /*mean*/, u32 word) {
    const CountGuess count = guess_count(table, word);
    return {static_cast<T>(count.value), count.valid};
  }

  __device__ static T slow(CountTable table, double mean, u32 word) {
    return table.shift == kBlankShift ? draw_poisson(mean, word) : static_cast<T>(look_up_count(table, word));
  }
};

}  // namespace mcpi::gpu::op
