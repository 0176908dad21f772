// The column of numbers that --data takes from a file. docs/data.md states the rules.
#pragma once

#include <string>
#include <string_view>

#include "client/cli/data_values.h"

namespace mcpi::cli {

// `text` is UTF-8. `column` is a name in the header, a position from 1, or empty if there is only one. For a
// bad cell, or a file with no likeliest reading, it throws std::invalid_argument with the place, cause and
// cure.
DataValues read_column(std::string_view text, const std::string& column);

// Whether a header near the top has this name.
bool has_column(std::string_view text, const std::string& name);

}  // namespace mcpi::cli
