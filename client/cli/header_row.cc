#include "client/cli/header_row.h"

#include <algorithm>
#include <set>
#include <string>
#include <vector>

#include "client/cli/cell_number.h"

namespace mcpi::cli {
namespace {

// Whether its numbers are those that columns go by: years, or a count from 0, or a longer one from 1.
bool has_column_numbers(const CsvRow& row) {
  std::vector<double> numbers;
  for (const std::string& cell : row.cells) {
    if (!is_number(cell)) continue;
    if (!is_digits(cell)) return false;
    numbers.push_back(std::stod(cell));
  }
  if (numbers.empty()) return false;
  const auto is_year = [](double number) { return number >= 1900 && number <= 2100; };
  const auto skips = [](double left, double right) { return right != left + 1; };
  const bool starts_count = numbers[0] == 0 || (numbers[0] == 1 && numbers.size() > 1);
  return std::ranges::all_of(numbers, is_year) ||
         (starts_count && std::ranges::adjacent_find(numbers, skips) == numbers.end());
}

// Whether its first cell is unlike all those below: a blank above labels, or a word above numbers or dates.
bool has_corner(const CsvRow& row, CsvRows below) {
  const bool blank = row.cell(0).empty();
  if (!blank && resembles_value(row.cell(0))) return false;
  return std::ranges::all_of(below, [&](const CsvRow& each) {
    return !each.cell(0).empty() && (blank || resembles_value(each.cell(0)));
  });
}

bool is_quoted(const CsvRow& row, std::size_t column) {
  return row.text.find('"' + std::string(row.cell(column)) + '"') != std::string_view::npos;
}

// Programs that quote text and not numbers quote a name that is a number.
bool has_quoted_number(const CsvRow& row, const CsvRow& next) {
  const std::size_t last = std::max<std::size_t>(row.width(), 1) - 1;
  return is_digits(row.cell(last)) && is_quoted(row, last) && is_number(next.cell(last)) &&
         !next.text.ends_with('"');
}

}  // namespace

bool is_numbered_header(const CsvRow& row, CsvRows below) {
  if (below.empty()) return false;
  if (has_quoted_number(row, below.front())) return true;
  const bool above_pandas_index = row.cell(0).empty() && counts_rows_from(0, below);
  return above_pandas_index || (has_corner(row, below) && has_column_numbers(row));
}

bool may_be_numbered_header(const CsvRow& row, CsvRows below, std::size_t column) {
  if (below.empty()) return false;
  const auto is_whole = [&](const CsvRow& each) { return is_digits(each.cell(column)); };
  const bool set_apart = below.front().number > row.number + 1;
  return has_corner(row, below) ||
         (has_column_numbers(row) && (set_apart || !std::ranges::all_of(below, is_whole)));
}

bool has_row_names(const CsvRow& header, CsvRows below, char separator) {
  std::set<std::string_view> names;
  const auto starts_with_name = [&](const CsvRow& row) {
    if (row.cells.size() != header.cells.size() + 1 || !names.insert(row.cell(0)).second) return false;
    // Among commas, a decimal mark would explain the extra cell as well.
    return row.text.starts_with('"') ||
           (separator != ',' && (is_digits(row.cell(0)) || !is_number(row.cell(0))));
  };
  // A separator at the end of each row also makes one cell more.
  const auto fills_last = [](const CsvRow& row) { return row.width() == row.cells.size(); };
  return std::ranges::all_of(below, starts_with_name) && std::ranges::any_of(below, fills_last);
}

bool counts_rows_from(std::size_t start, CsvRows rows) {
  return std::ranges::all_of(rows, [&](const CsvRow& row) { return row.cell(0) == std::to_string(start++); });
}

}  // namespace mcpi::cli
