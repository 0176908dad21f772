// Which character divides a data file's columns.
#pragma once

#include <optional>
#include <string_view>

namespace mcpi::cli {

// The one that Excel's first line, such as "sep=|", names.
std::optional<char> declared_separator(std::string_view text);

// The declared one, a tab, a semicolon, a bar or a space, if it divides most rows; or else a comma.
char find_separator(std::string_view text);

}  // namespace mcpi::cli
