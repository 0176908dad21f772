// The server's limits on a model's size. Clients check them too: far past them, gRPC would refuse the message
// without saying why.
#pragma once

#include <cstddef>

namespace mcpi::client {

inline constexpr std::size_t kMostModelBytes = std::size_t{256} * 1024;
inline constexpr std::size_t kMostDataValues = 250'000;  // In all of a model's tables together.

}  // namespace mcpi::client
