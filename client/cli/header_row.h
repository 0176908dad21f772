// Headers that look like values, or that do not line up with the rows below them.
#pragma once

#include <cstddef>

#include "client/cli/csv.h"

namespace mcpi::cli {

// Whether `row` is a header although it has numbers, as pandas' ",0,1" and R's "2024" in quotes are.
bool is_numbered_header(const CsvRow& row, CsvRows below);

// Whether it has some of the signs, but too few to tell it from a row of values.
bool may_be_numbered_header(const CsvRow& row, CsvRows below, std::size_t column);

// Whether every row starts with a name that the header leaves out, as in R's write.table.
bool has_row_names(const CsvRow& header, CsvRows below, char separator);

// Whether the rows' first cells are `start`, `start` + 1 and so on.
bool counts_rows_from(std::size_t start, CsvRows rows);

}  // namespace mcpi::cli
