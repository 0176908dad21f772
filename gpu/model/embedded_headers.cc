#include "gpu/model/embedded_headers.h"

namespace mcpi::gpu {

std::span<const EmbeddedHeader> embedded_headers() {
  static constexpr EmbeddedHeader kHeaders[] = {
#include "gpu/headers.inc"
  };
  return kHeaders;
}

}  // namespace mcpi::gpu
