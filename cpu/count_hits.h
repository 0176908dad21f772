// Pi's kernel on the CPU. It runs in the best instruction set that the processor has.
#pragma once

#include <vector>

#include "core/sampler.h"
#include "core/slice.h"

namespace mcpi::cpu {

// The hits in each replicate of the slice, counted on the calling thread.
std::vector<u64> count_hits(const Sampling& sampling, const Slice& slice);

// Highway's name for that instruction set. AVX3 is AVX-512.
const char* instruction_set();

}  // namespace mcpi::cpu
