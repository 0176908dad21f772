// The headers that generated source includes, as they were when mcpi was built.
#pragma once

#include <span>

namespace mcpi::gpu {

struct EmbeddedHeader {
  const char* name;
  const char* text;
};

std::span<const EmbeddedHeader> embedded_headers();

}  // namespace mcpi::gpu
