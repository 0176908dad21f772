#include "client/param_list.h"

#include <absl/strings/ascii.h>
#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>

namespace mcpi::client {

std::vector<std::string> split_param_list(std::string_view list) {
  const auto refuse = [&](std::string_view fault) {
    throw std::invalid_argument(
        fmt::format("{:?} has {}; list params as in spot,w[2], or give all", list, fault));
  };
  std::vector<std::string> names(1);
  int depth = 0;
  for (const char c : list) {
    if (absl::ascii_isspace(c)) continue;
    if (!absl::ascii_isgraph(c)) refuse("a character that no name has");
    if (c == '[') ++depth;
    if (c == ']' && --depth < 0) break;
    if (c == ',' && depth == 0) {
      names.emplace_back();
    } else {
      names.back() += c;
    }
  }
  if (depth != 0) refuse("an unmatched bracket");
  if (std::ranges::any_of(names, &std::string::empty)) refuse("an empty name");
  return names;
}

}  // namespace mcpi::client
