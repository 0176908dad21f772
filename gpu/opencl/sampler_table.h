// What a kernel is told of its sampler.
#pragma once

#include <vector>

#include "core/sampler.h"
#include "core/slice.h"
#include "gpu/opencl/device/launch.h"

namespace mcpi::gpu::opencl {

// MRG31k3p's jumps, Sobol's plain axes or the lattice's steps. The other samplers need none.
std::vector<u32> sampler_table(const Sampling& sampling, u32 dimensions);

// `dimensions` are the sampler's own.
Launch launch_of(const Sampling& sampling, u32 dimensions, const Slice& slice);

}  // namespace mcpi::gpu::opencl
