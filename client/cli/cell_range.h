// Cells as a spreadsheet names them: B2, B2:F6, or B:F for whole columns.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

namespace mcpi::cli {

struct CellRange {
  std::size_t first_column = 0;  // From 0.
  std::size_t last_column = 0;
  std::size_t first_row = 0;  // From 1. Both are 0 for whole columns.
  std::size_t last_row = 0;

  // In either case, with any $ signs, and from any corner. Nothing, if the text has another form.
  static std::optional<CellRange> parse(std::string_view text);

  bool has_rows() const { return last_row > 0; }
  std::size_t columns() const { return last_column - first_column + 1; }
};

std::string column_name(std::size_t column);
std::string cell_name(std::size_t row, std::size_t column);

}  // namespace mcpi::cli
