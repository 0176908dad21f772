// Where in a sheet the column that the user asked for lies.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "client/cli/sheet.h"

namespace mcpi::cli {

struct ColumnChoice {
  std::optional<CsvRow> header;  // Lined up with the rows.
  std::vector<CsvRow> rows;      // All that lie below the header.
  std::size_t column = 0;        // From 0.
  std::string doubt;             // Another way to read the file, if one is plausible, and how to ask for it.

  // Such as: column 2 ("y")
  std::string title() const;
};

// `request` is a name, which may be in quotes; a position from 1; or empty if there is only one column.
// Throws std::invalid_argument if it fits no column, or several.
ColumnChoice choose_column(const Sheet& sheet, std::string_view request);

// The header and the rows of a sheet, found with no name to go by.
ColumnChoice find_table(const Sheet& sheet);

bool names_column(const Sheet& sheet, std::string_view name);

// Whether what divided the rows may lie inside their numbers: a decimal comma, or a space between thousands.
bool may_be_one_column(CsvRows rows, char separator);

}  // namespace mcpi::cli
