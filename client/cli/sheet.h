// A data file's rows, with its comments set aside.
#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

#include "client/cli/csv.h"

namespace mcpi::cli {

struct Sheet {
  char separator = ',';
  std::vector<CsvRow> rows;  // Titles, a header and values. Never empty.
  std::size_t width = 0;     // Of a typical row of values.

  // Those above the values, less their '#'. NumPy writes its header as one.
  std::vector<CsvRow> comments;

  // Whether it has a number within the typical width.
  bool has_number(const CsvRow& row) const;

  // The first row of full width that has a number, or the end.
  std::vector<CsvRow>::const_iterator first_numbers() const;
};

// It points into `text`. Throws std::invalid_argument if there are no rows, or far too many.
Sheet read_sheet(std::string_view text);

// As much of it as holds any header.
Sheet read_sheet_top(std::string_view text);

// As read_rows, but numbered as Excel shows them, which hides its "sep=" line.
std::vector<CsvRow> read_sheet_rows(std::string_view text, char separator, std::size_t most_rows);

[[noreturn]] void refuse_too_many_values();

}  // namespace mcpi::cli
