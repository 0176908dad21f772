// How much of the machine this process may use.
#pragma once

#include <filesystem>

#include "core/portable.h"

namespace mcpi {

// Both heed the process's control groups, of either version, and their parents. `root` is the folder that
// holds proc/ and sys/.

// Those in its affinity mask, or fewer if its quota of CPU time is less.
int usable_processors(const std::filesystem::path& root = "/");

// In bytes.
u64 usable_memory(const std::filesystem::path& root = "/");

}  // namespace mcpi
