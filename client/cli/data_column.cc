#include "client/cli/data_column.h"

#include <absl/strings/ascii.h>

#include "client/cli/cell_block.h"
#include "client/cli/column_choice.h"
#include "client/cli/data_refusal.h"
#include "client/cli/numbers.h"
#include "client/cli/sheet.h"
#include "client/cli/summary_row.h"

namespace mcpi::cli {
namespace {

std::string account_of(const ColumnChoice& choice, const std::vector<double>& values) {
  const std::size_t first_row = choice.rows.front().number;
  if (values.size() == 1)
    return fmt::format("1 value in {}, row {}: {}", choice.title(), first_row, values[0]);
  return fmt::format("{} values in {}, rows {} to {}; first {}, last {}", format_count(values.size()),
                     choice.title(), first_row, choice.rows.back().number, values.front(), values.back());
}

}  // namespace

DataValues read_column(std::string_view text, const std::string& column) {
  const Sheet sheet = read_sheet(text);
  const ColumnChoice choice = choose_column(sheet, std::string(absl::StripAsciiWhitespace(column)));
  if (choice.rows.empty())
    refuse_data("it has no values under its header, {}", quoted_cells(sheet.rows.back()));

  check_widths(choice.rows, choice.header ? *choice.header : choice.rows.front(), sheet.separator);
  const std::vector<double> values = read_cells({
      .rows = choice.rows,
      .first_column = choice.column,
      .separator = sheet.separator,
      .place = [&](const CsvRow& row,
                   std::size_t) { return fmt::format("row {}, {}", row.number, choice.title()); },
      .way_round = "delete the row",
      .header_advice = "if it is the header, give it as FILE:COLUMN; if not, delete the row",
  });
  if (const CsvRow* const summary = find_summary_row(choice.rows, values, choice.column)) {
    refuse_data(
        "row {} ({}) looks like a total or another summary, not a value; delete it and any like it, or "
        "label and place it as the other rows are",
        summary->number, quoted_cells(*summary));
  }
  return {.values = values, .account = account_of(choice, values), .doubt = choice.doubt};
}

bool has_column(std::string_view text, const std::string& name) {
  return names_column(read_sheet_top(text), name);
}

}  // namespace mcpi::cli
