// The params that derivatives are taken in, as a person lists them.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace mcpi::client {

// "m[1, 2], rate" gives "m[1,2]" and "rate". Throws std::invalid_argument for an empty name or an unmatched
// bracket. Only the server knows which names are params.
std::vector<std::string> split_param_list(std::string_view list);

}  // namespace mcpi::client
