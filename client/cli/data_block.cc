#include "client/cli/data_block.h"

#include <algorithm>

#include "client/cli/block_choice.h"
#include "client/cli/cell_block.h"
#include "client/cli/column_choice.h"
#include "client/cli/data_refusal.h"
#include "client/cli/numbers.h"
#include "client/cli/separator.h"
#include "client/cli/summary_row.h"
#include "client/limits.h"

namespace mcpi::cli {
namespace {

constexpr std::size_t kLastSpreadsheetRow = 1 << 20;

std::string place_of_cell(const CsvRow& row, std::size_t column) {
  return "cell " + cell_name(row.number, column);
}

DataValues read_with_account(const CellBlock& block) {
  DataValues found{.values = read_cells(block), .columns = block.columns};
  found.account =
      fmt::format("{} by {} values in {}:{}; first {}, last {}", format_count(block.rows.size()),
                  format_count(block.columns), cell_name(block.rows.front().number, block.first_column),
                  cell_name(block.rows.back().number, block.first_column + block.columns - 1),
                  found.values.front(), found.values.back());
  return found;
}

// A summary fills its row, so the block's two outer columns are enough to tell one.
std::string describe_summary_row(const CellBlock& block, const std::vector<double>& values) {
  for (const std::size_t offset : {std::size_t{0}, block.columns - 1}) {
    std::vector<double> column(block.rows.size());
    for (std::size_t i = 0; i < column.size(); ++i) column[i] = values[i * block.columns + offset];
    if (const CsvRow* const row = find_summary_row(block.rows, column, block.first_column + offset)) {
      return fmt::format("row {} ({}) looks like a total or another summary, not values", row->number,
                         quoted_cells(*row));
    }
  }
  return "";
}

void check_last_column_is_no_summary(const BlockChoice& choice, std::span<const double> values) {
  if (!choice.header) return;
  const std::size_t last = choice.first_column + choice.columns - 1;
  for (; !values.empty(); values = values.subspan(choice.columns)) {
    if (!is_summary(choice.header->cell(last), values[choice.columns - 1], values.first(choice.columns - 1)))
      return;
  }
  refuse_data("column {} ({}) sums up the others; delete it, or give a range as FILE:B2:F6",
              column_name(last), quoted_cell(choice.header->cell(last)));
}

// In a range that gives no rows, as in a whole file, the header and empty rows are left out.
DataValues read_below_header(std::string_view text, const std::optional<CellRange>& columns) {
  const Sheet sheet = read_sheet(text);
  const BlockChoice choice = choose_block(sheet, columns);
  check_widths(choice.rows, choice.header ? *choice.header : choice.rows.front(), sheet.separator);
  const CellBlock block{
      .rows = choice.rows,
      .first_column = choice.first_column,
      .columns = choice.columns,
      .separator = sheet.separator,
      .place = place_of_cell,
      .way_round = "give a range without it, as FILE:B2:F6",
      .header_advice = "if it is a name or a note, give a range without it, as FILE:B2:F6",
  };
  DataValues found = read_with_account(block);
  if (const std::string summary = describe_summary_row(block, found.values); !summary.empty()) {
    refuse_data("{}; delete it, or give a range as FILE:B2:F6", summary);
  }
  if (!columns) check_last_column_is_no_summary(choice, found.values);
  if (!choice.doubt.empty()) found.doubt = choice.doubt + "; a range such as FILE:B2:F6 leaves no doubt";
  return found;
}

// The rows that a range names, with the empty ones among them.
std::vector<CsvRow> rows_in(const CellRange& range, CsvRows written) {
  std::vector<CsvRow> rows(range.last_row - range.first_row + 1);
  for (std::size_t i = 0; i < rows.size(); ++i) rows[i].number = range.first_row + i;
  for (const CsvRow& row : written) {
    if (row.number >= range.first_row && row.number <= range.last_row)
      rows[row.number - range.first_row] = row;
  }
  return rows;
}

// Where commas are decimal marks, a spreadsheet shows 1,5 in column A alone.
void check_column_a_is_whole(CsvRows rows, CsvRows written, char separator) {
  const auto has_names = [&](const CsvRow& row) {
    return row.number < rows.front().number && row.width() > 1 && !may_be_one_column({&row, 1}, separator);
  };
  if (!may_be_one_column(rows, separator) || std::ranges::any_of(written, has_names)) return;
  const CsvRow& row = *std::ranges::max_element(rows, {}, &CsvRow::width);
  refuse_data(
      "row {}: {} may be one number or two; put a header above each column, and choose one as FILE:COLUMN",
      row.number, quoted_cell(row.text));
}

}  // namespace

DataValues read_block(std::string_view text) { return read_below_header(text, std::nullopt); }

DataValues read_range(std::string_view text, const CellRange& range) {
  if (!range.has_rows()) return read_below_header(text, range);
  if (range.last_row > kLastSpreadsheetRow) {
    refuse_data("a range ends at row {} at the latest", format_count(kLastSpreadsheetRow));
  }
  if ((range.last_row - range.first_row + 1) * range.columns() > client::kMostDataValues) {
    refuse_data("the range has more than the limit of {} values", format_count(client::kMostDataValues));
  }

  const char separator = find_separator(text);
  const std::vector<CsvRow> written = read_sheet_rows(text, separator, range.last_row);
  const std::size_t end = written.empty() ? 0 : written.back().number;
  if (end < range.last_row)
    refuse_data("the range goes on to row {}, and the file ends at row {}", range.last_row, end);
  const std::vector<CsvRow> rows = rows_in(range, written);
  if (range.last_column == 0) check_column_a_is_whole(rows, written, separator);
  if (separator == ' ') check_widths(rows, rows.front(), separator);

  const CellBlock block{
      .rows = rows,
      .first_column = range.first_column,
      .columns = range.columns(),
      .separator = separator,
      .place = place_of_cell,
      .way_round = "leave it out of the range",
      .header_advice = "if it is a name, leave it out of the range",
  };
  DataValues found = read_with_account(block);
  found.doubt = describe_summary_row(block, found.values);
  return found;
}

}  // namespace mcpi::cli
