// Where in a sheet its block of numbers lies: below any header, and to the right of any labels.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "client/cli/cell_range.h"
#include "client/cli/sheet.h"

namespace mcpi::cli {

struct BlockChoice {
  std::optional<CsvRow> header;  // Lined up with the rows.
  std::vector<CsvRow> rows;      // Never empty.
  std::size_t first_column = 0;  // From 0.
  std::size_t columns = 0;
  std::string doubt;  // Another way to read the file, if one is plausible.
};

// `columns` is a range of whole columns, if the user gave one. Throws std::invalid_argument if there are no
// numbers.
BlockChoice choose_block(const Sheet& sheet, const std::optional<CellRange>& columns);

}  // namespace mcpi::cli
