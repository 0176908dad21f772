// Makes the tables from which a GPU draws normals.
#pragma once

#include <vector>

#include "gpu/model/device/quick_normal.h"
#include "gpu/model/device/shared_normal.h"

namespace mcpi::gpu {

// Of the 64 kB of nodes, 99.9% of the draws use 20. Of the megabyte of lines, 99% use 56 kB.
struct NormalTables {
  std::vector<NormalNode> nodes;
  std::vector<NormalLine> lines;
  std::vector<NormalCubic> cubics;
};

NormalTables make_normal_tables();

}  // namespace mcpi::gpu
