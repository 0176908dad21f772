// Whom a job belongs to.
#pragma once

#include <string>

#include "engine/backend.h"

namespace mcpi {

using JobId = u64;

struct Owner {
  OwnerId id = 0;    // Jobs with the same one divide a single share.
  std::string name;  // For people. It may be empty.
};

}  // namespace mcpi
