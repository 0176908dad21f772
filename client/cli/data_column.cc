#include "client/cli/data_column.h"

#include <absl/strings/ascii.h>

#include "client/cli/cell_number.h"
#include "client/cli/column_choice.h"
#include "client/cli/data_refusal.h"
#include "client/cli/numbers.h"
#include "client/cli/sheet.h"
#include "client/cli/summary_row.h"
#include "client/limits.h"

namespace mcpi::cli {
namespace {

[[noreturn]] void refuse_cell(const ColumnChoice& choice, const CsvRow& row, std::string_view why) {
  refuse_data("row {}, {}: {}", row.number, choice.title(), why);
}

// The first cell that can be read in only one way decides for the whole column. A point is in doubt only
// among semicolons, which come from the places where it divides thousands.
char decimal_mark(const ColumnChoice& choice, char separator) {
  const CsvRow* doubtful = nullptr;
  for (const CsvRow& row : choice.rows) {
    const std::string_view cell = row.cell(choice.column);
    const std::size_t at = cell.find_first_of(".,");
    if (at == std::string_view::npos || !is_number(cell)) continue;
    const char mark = cell[at];
    if (!may_be_grouped(cell, mark) || (mark == '.' && separator != ';')) return mark;
    if (doubtful == nullptr) doubtful = &row;
  }
  if (doubtful == nullptr) return '.';
  refuse_cell(
      choice, *doubtful,
      fmt::format("the mark in {} may divide thousands or start decimals; save the column with no mark "
                  "between thousands, or with another number of decimals",
                  quoted_cell(doubtful->cell(choice.column))));
}

// Between spaces an empty cell leaves no trace, so a short row may have any of its cells out of place.
void check_width(const ColumnChoice& choice, const CsvRow& row, char separator) {
  const CsvRow& model = choice.header ? *choice.header : choice.rows.front();
  if (separator == ' ' ? row.cells.size() == model.cells.size() : row.width() <= model.cells.size()) return;
  refuse_data(
      "row {} has {} cells ({}), and row {} has {}; give each column one name and each row one cell "
      "for it, with quotes around a cell that holds {:?}",
      row.number, row.width(), quoted_cells(row), model.number, model.cells.size(), separator);
}

std::string_view cure_for(std::string_view cell, bool may_be_header) {
  if (is_grouped_number(cell)) return "save it with no marks between thousands";
  if (cell.find("\uFFFD") != std::string_view::npos) return "save the file as UTF-8, with plain numbers";
  if (may_be_header && !resembles_value(cell)) {
    return "if it is the header, give it as FILE:COLUMN; if not, delete the row";
  }
  return "write a plain number, with no unit or symbol, or delete the row";
}

double value_in(const ColumnChoice& choice, const CsvRow& row, char mark) {
  const std::string_view cell = row.cell(choice.column);
  if (const std::optional<double> value = read_number(cell, mark)) return *value;
  if (cell.empty()) refuse_cell(choice, row, "the cell is empty; fill it or delete the row");
  if (is_number(cell)) {
    refuse_cell(choice, row,
                fmt::format("the column's decimal mark is '{}', and {} has another; use one throughout, and "
                            "none between thousands",
                            mark, quoted_cell(cell)));
  }
  refuse_cell(choice, row,
              fmt::format("{} is not a finite number; {}", quoted_cell(cell),
                          cure_for(cell, &row == choice.rows.data())));
}

std::string account_of(const ColumnChoice& choice, const std::vector<double>& values) {
  const std::size_t first_row = choice.rows.front().number;
  if (values.size() == 1)
    return fmt::format("1 value in {}, row {}: {}", choice.title(), first_row, values[0]);
  return fmt::format("{} values in {}, rows {} to {}; first {}, last {}", format_count(values.size()),
                     choice.title(), first_row, choice.rows.back().number, values.front(), values.back());
}

}  // namespace

DataColumn read_column(std::string_view text, const std::string& column) {
  const Sheet sheet = read_sheet(text);
  const ColumnChoice choice = choose_column(sheet, std::string(absl::StripAsciiWhitespace(column)));
  if (choice.rows.empty())
    refuse_data("it has no values under its header, {}", quoted_cells(sheet.rows.back()));
  if (choice.rows.size() > client::kMostDataValues) refuse_too_many_values();

  const char mark = decimal_mark(choice, sheet.separator);
  std::vector<double> values;
  for (const CsvRow& row : choice.rows) {
    check_width(choice, row, sheet.separator);
    values.push_back(value_in(choice, row, mark));
  }
  if (const CsvRow* const summary = find_summary_row(choice.rows, values, choice.column)) {
    refuse_data(
        "row {} ({}) looks like a total or another summary, not a value; delete it and any like it, or "
        "label and place it as the other rows are",
        summary->number, quoted_cells(*summary));
  }
  return {values, account_of(choice, values), choice.doubt};
}

}  // namespace mcpi::cli
