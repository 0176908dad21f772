// The matrices and ranges that --data takes from a file. docs/data.md states the rules. `text` is UTF-8. For
// a bad cell, functions throw std::invalid_argument with the place, cause and cure.
#pragma once

#include <string_view>

#include "client/cli/cell_range.h"
#include "client/cli/data_values.h"

namespace mcpi::cli {

// All its numbers, without a header or labels.
DataValues read_block(std::string_view text);

DataValues read_range(std::string_view text, const CellRange& range);

}  // namespace mcpi::cli
