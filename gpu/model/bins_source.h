// The part of a kernel's source that describes its program's bins, for gpu/model/device/bins.cuh.
#pragma once

#include <span>
#include <string>

#include "core/bins/binning.h"

namespace mcpi::gpu {

std::string bins_source(std::span<const Binning> binnings);

}  // namespace mcpi::gpu
