// CSV text, as rows of cells.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace mcpi::cli {

struct CsvRow {
  std::size_t number = 0;  // From 1, as a spreadsheet shows it.
  std::vector<std::string> cells;

  // Empty past the row's end.
  std::string_view cell(std::size_t column) const {
    return column < cells.size() ? cells[column] : std::string_view();
  }

  // Up to the last cell that is not empty.
  std::size_t width() const;
};

// A tab, a semicolon or a comma: the first of these that divides most rows, or else a comma.
char find_separator(std::string_view text);

// The rows that are not empty. It may stop early once it has more than `most_rows`. Throws
// std::invalid_argument for a quote that never closes.
std::vector<CsvRow> read_rows(std::string_view text, char separator, std::size_t most_rows);

}  // namespace mcpi::cli
