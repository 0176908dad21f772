// Counts a batch's results into a replicate's bins.
#pragma once

#include "core/bins/bins.h"
#include "cpu/model/batch.h"

namespace mcpi::cpu {

// Takes the batch's first `count` samples, which are the points from `first`.
template <class T>
void add_to_bins(const BoundProgram& bound, Batch<T>& batch, u64 first, int count, BinWords words);

}  // namespace mcpi::cpu
