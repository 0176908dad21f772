// Text in aligned columns.
#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <string>
#include <vector>

namespace mcpi::cli {

using Row = std::vector<std::string>;

inline void extend(Row& row, const Row& more) { row.insert(row.end(), more.begin(), more.end()); }

// The first `left_columns` are aligned to the left, and the rest to the right.
inline std::string format_table(const std::vector<Row>& rows, std::size_t left_columns,
                                std::string_view indent = "") {
  std::vector<std::size_t> widths;
  for (const Row& row : rows) {
    widths.resize(std::max(widths.size(), row.size()));
    for (std::size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], row[i].size());
  }
  std::string text;
  for (const Row& row : rows) {
    text += indent;
    for (std::size_t i = 0; i < row.size(); ++i) {
      text += i < left_columns ? fmt::format("{:<{}}  ", row[i], widths[i])
                               : fmt::format("{:>{}}  ", row[i], widths[i]);
    }
    text.erase(text.find_last_not_of(' ') + 1);
    text += '\n';
  }
  return text;
}

// A table and a blank line, or nothing if it has only its headings.
inline std::string format_section(const std::vector<Row>& rows, std::size_t left_columns) {
  return rows.size() > 1 ? format_table(rows, left_columns) + "\n" : "";
}

}  // namespace mcpi::cli
