// CSV text, as rows of cells.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace mcpi::cli {

struct CsvRow {
  std::size_t number = 0;  // From 1, as a spreadsheet shows it.
  std::string_view text;   // As written, less the blanks around it. It points into the text that was read.
  std::vector<std::string> cells;

  // Empty past the row's end.
  std::string_view cell(std::size_t column) const {
    return column < cells.size() ? cells[column] : std::string_view();
  }

  // Up to the last cell that is not empty.
  std::size_t width() const;
};

using CsvRows = std::span<const CsvRow>;

// The rows that are not empty; it stops once it has more than `most_rows`. If the separator is a space, a run
// of them counts as one. Throws std::invalid_argument for a quote that never closes.
std::vector<CsvRow> read_rows(std::string_view text, char separator, std::size_t most_rows);

// The rows at the start of the text, for a trial of a separator. A quote that never closes ends them.
std::vector<CsvRow> sample_rows(std::string_view text, char separator);

// The rows to judge a file's shape by. The earlier ones may be a title, which follows no rule.
inline CsvRows later_half(CsvRows rows) { return rows.subspan(rows.size() / 2); }

}  // namespace mcpi::cli
